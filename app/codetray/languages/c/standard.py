"""What is known of the C library, whose source is not at hand."""

from codetray.languages.spec import word_set

_HEADERS = word_set(
    """assert complex ctype dirent dlfcn elf endian err errno error fcntl features fenv float fnmatch getopt
    glob grp iconv inttypes io langinfo limits link locale malloc math memory netdb poll process pthread pwd
    regex sched search semaphore setjmp signal spawn stdarg stdatomic stdbool stddef stdint stdio stdlib
    string strings syslog termios threads time unistd utime wchar wctype windows"""
)
# The common functions of ISO C and POSIX.
FUNCTIONS = word_set(
    """abort abs accept access alloca assert atexit atof atoi atol atoll bind bsearch calloc ceil chdir chmod
    clock close connect cos dup dup2 execl execlp execv execve execvp exit exp fabs fclose fcntl fdopen feof
    ferror fflush fgetc fgets fileno floor fmod fopen fork fprintf fputc fputs fread free freopen fscanf fseek
    fstat ftell fwrite getc getchar getcwd getenv getline getpid gets gmtime ioctl isalnum isalpha isdigit
    islower isprint isspace isupper isxdigit kill labs listen localtime log longjmp lseek malloc memchr memcmp
    memcpy memmove memset mkdir mkstemp mktemp mktime mmap munmap open perror pipe poll popen pow printf putc
    putchar puts qsort raise rand read realloc recv remove rename rewind rmdir scanf select send setenv setjmp
    sigaction signal sin sleep snprintf socket sprintf sqrt srand sscanf stat strcasecmp strcat strchr strcmp
    strcpy strcspn strdup strerror strftime strlen strncasecmp strncat strncmp strncpy strndup strnlen strpbrk
    strrchr strspn strstr strtod strtok strtol strtoll strtoul strtoull system tan time tmpfile tmpnam tolower
    toupper ungetc unlink usleep va_arg va_copy va_end va_start vfprintf vprintf vsnprintf vsprintf wait
    waitpid write"""
)


def is_standard_header(written: str) -> bool:
    """Return whether a path between angle brackets is one that the C library has."""
    return written.removesuffix(".h") in _HEADERS or written.startswith("sys/")

"""What is known of Go's standard library, whose source is not at hand."""

# Its interfaces, by the last part of the package's path. Any other type in it is concrete.
_BY_PACKAGE = {
    "ast": "Decl Expr Node Spec Stmt Visitor",
    "binary": "AppendByteOrder ByteOrder",
    "cipher": "AEAD Block BlockMode Stream",
    "color": "Color Model",
    "context": "Context",
    "cookiejar": "PublicSuffixList",
    "crypto": "Decapsulator Decrypter Encapsulator MessageSigner Signer SignerOpts",
    "draw": "Drawer Image Quantizer RGBA64Image",
    "driver": """ColumnConverter Conn ConnBeginTx ConnPrepareContext Connector Driver DriverContext Execer
        ExecerContext NamedValueChecker Pinger Queryer QueryerContext Result Rows
        RowsColumnTypeDatabaseTypeName RowsColumnTypeLength RowsColumnTypeNullable
        RowsColumnTypePrecisionScale RowsColumnTypeScanType RowsNextResultSet SessionResetter Stmt
        StmtExecContext StmtQueryContext Tx Validator ValueConverter Valuer""",
    "dwarf": "Type",
    "ecdh": "KeyExchanger",
    "elliptic": "Curve",
    "encoding": "BinaryAppender BinaryMarshaler BinaryUnmarshaler TextAppender TextMarshaler TextUnmarshaler",
    "expvar": "Var",
    "flag": "Getter Value",
    "flate": "Reader Resetter",
    "fmt": "Formatter GoStringer ScanState Scanner State Stringer",
    "fs": "DirEntry FS File FileInfo GlobFS ReadDirFS ReadDirFile ReadFileFS ReadLinkFS StatFS SubFS",
    "gob": "GobDecoder GobEncoder",
    "hash": "Cloner Hash Hash32 Hash64 XOF",
    "heap": "Interface",
    "http": """CloseNotifier CookieJar File FileSystem Flusher Handler Hijacker Pusher ResponseWriter
        RoundTripper""",
    "httputil": "BufferPool",
    "image": "Image PalettedImage RGBA64Image",
    "io": """ByteReader ByteScanner ByteWriter Closer ReadCloser ReadSeekCloser ReadSeeker ReadWriteCloser
        ReadWriteSeeker ReadWriter Reader ReaderAt ReaderFrom RuneReader RuneScanner Seeker StringWriter
        WriteCloser WriteSeeker Writer WriterAt WriterTo""",
    "jpeg": "Reader",
    "json": "Marshaler Unmarshaler",
    "macho": "Load",
    "multipart": "File",
    "net": "Addr Conn Error Listener PacketConn",
    "os": "Signal",
    "parse": "Node",
    "png": "EncoderBufferPool",
    "quick": "Generator",
    "rand": "Source Source64",
    "rpc": "ClientCodec ServerCodec",
    "runtime": "Error",
    "slog": "Handler Leveler LogValuer",
    "smtp": "Auth",
    "sort": "Interface",
    "sql": "Result Scanner",
    "sync": "Locker",
    "syscall": "Conn RawConn",
    "tar": "FileInfoNames",
    "testing": "TB",
    "tls": "ClientSessionCache",
    "types": "Importer ImporterFrom Sizes Type",
    "xml": "Marshaler MarshalerAttr TokenReader Unmarshaler UnmarshalerAttr",
    "zlib": "Resetter",
}
INTERFACES = frozenset(
    ["error", *(f"{package}.{name}" for package, names in _BY_PACKAGE.items() for name in names.split())]
)

_READ, _WRITE = {"Read": "[]uint8->int;error"}, {"Write": "[]uint8->int;error"}
_CLOSE, _SEEK = {"Close": "->error"}, {"Seek": "int64;int->int64;error"}

# The signatures of the methods of those that are often embedded.
METHODS: dict[str, dict[str, str]] = {
    "error": {"Error": "->string"},
    "context.Context": {
        "Deadline": "->time.Time;bool",
        "Done": "-><-chan struct{}",
        "Err": "->error",
        "Value": "any->any",
    },
    "fmt.Stringer": {"String": "->string"},
    "http.CloseNotifier": {"CloseNotify": "-><-chan bool"},
    "http.Flusher": {"Flush": "->"},
    "http.Handler": {"ServeHTTP": "http.ResponseWriter;*http.Request->"},
    "http.Hijacker": {"Hijack": "->net.Conn;*bufio.ReadWriter;error"},
    "http.ResponseWriter": {"Header": "->http.Header", "WriteHeader": "int->"} | _WRITE,
    "http.RoundTripper": {"RoundTrip": "*http.Request->*http.Response;error"},
    "io.Closer": _CLOSE,
    "io.ReadCloser": _READ | _CLOSE,
    "io.ReadSeekCloser": _READ | _SEEK | _CLOSE,
    "io.ReadSeeker": _READ | _SEEK,
    "io.ReadWriteCloser": _READ | _WRITE | _CLOSE,
    "io.ReadWriter": _READ | _WRITE,
    "io.Reader": _READ,
    "io.ReaderAt": {"ReadAt": "[]uint8;int64->int;error"},
    "io.ReaderFrom": {"ReadFrom": "io.Reader->int64;error"},
    "io.Seeker": _SEEK,
    "io.WriteCloser": _WRITE | _CLOSE,
    "io.Writer": _WRITE,
    "io.WriterTo": {"WriteTo": "io.Writer->int64;error"},
    "json.Marshaler": {"MarshalJSON": "->[]uint8;error"},
    "json.Unmarshaler": {"UnmarshalJSON": "[]uint8->error"},
    "sort.Interface": {"Len": "->int", "Less": "int;int->bool", "Swap": "int;int->"},
    "sync.Locker": {"Lock": "->", "Unlock": "->"},
}

# The packages whose functions return values of their own making, and never one that a caller gave them.
MAKERS = frozenset(
    """archive/tar archive/zip bufio bytes compress/gzip compress/zlib crypto/md5 crypto/sha1 crypto/sha256
    crypto/tls database/sql encoding/base64 encoding/csv encoding/gob encoding/json encoding/xml fmt
    html/template io/ioutil log math/big math/rand mime/multipart net net/http net/http/httptest net/netip
    net/url os os/exec regexp strings text/tabwriter text/template time""".split()  # noqa: SIM905
)

ALIASES = {
    "byte": "uint8",
    "rune": "int32",
    "golang.org/x/net/context/Context": "context.Context",
    **{f"os.{name}": f"fs.{name}" for name in ("DirEntry", "FileInfo", "FileMode", "PathError")},
}

BUILT_IN_TYPES = frozenset(
    """any bool byte comparable complex64 complex128 error float32 float64 int int8 int16 int32 int64 rune
    string uint uint8 uint16 uint32 uint64 uintptr""".split()  # noqa: SIM905
)


def is_standard(import_path: str) -> bool:
    return "." not in import_path.partition("/")[0]

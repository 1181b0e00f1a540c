"""The symbol graph of a set of files: their definitions, and what each reference links to.

Only each file's own facts are stored. Monikers and links depend on paths and on other files, so they are
worked out when they are asked for, and no edit leaves any behind.
"""

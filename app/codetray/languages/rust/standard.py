"""The monikers of what Rust's standard library gives every file, whose source is not at hand."""

from codetray.graph.monikers import Moniker
from codetray.languages.spec import word_set


def _in_std(paths: str) -> dict[str, Moniker]:
    """Return by its last name the moniker of each of some paths in the standard library."""
    steps = (f"sdk:rs/path:std/{path}".split("/") for path in paths.split())
    monikers = (tuple((kind, name) for kind, name in (step.split(":") for step in one)) for one in steps)
    return {moniker[-1][1]: moniker for moniker in monikers}


PRELUDE = _in_std(
    """path:boxed/struct:Box path:string/struct:String path:vec/struct:Vec path:option/enum:Option
        path:option/enum:Option/enum_constant:Some path:option/enum:Option/enum_constant:None
        path:result/enum:Result path:result/enum:Result/enum_constant:Ok
        path:result/enum:Result/enum_constant:Err path:clone/trait:Clone path:default/trait:Default
        path:fmt/trait:Debug path:convert/trait:From path:convert/trait:Into path:iter/trait:Iterator
        path:macros/macro:assert path:macros/macro:assert_eq path:macros/macro:dbg path:macros/macro:eprintln
        path:macros/macro:format path:macros/macro:panic path:macros/macro:print path:macros/macro:println
        path:macros/macro:todo path:macros/macro:unimplemented path:macros/macro:unreachable
        path:macros/macro:vec"""
)
# A macro of the repository may well define one of these, so only a written target counts on them.
LIKELY_PRELUDE = PRELUDE | _in_std(
    """path:cmp/trait:Eq path:cmp/trait:Ord path:cmp/trait:PartialEq path:cmp/trait:PartialOrd
        path:convert/trait:AsMut path:convert/trait:AsRef path:convert/trait:TryFrom
        path:convert/trait:TryInto path:hash/trait:Hash path:iter/trait:DoubleEndedIterator
        path:iter/trait:ExactSizeIterator path:iter/trait:Extend path:iter/trait:FromIterator
        path:iter/trait:IntoIterator path:marker/trait:Copy path:marker/trait:Send path:marker/trait:Sized
        path:marker/trait:Sync path:mem/fn:drop path:ops/trait:Drop path:ops/trait:Fn path:ops/trait:FnMut
        path:ops/trait:FnOnce path:string/trait:ToString path:macros/macro:assert_ne path:macros/macro:cfg
        path:macros/macro:concat path:macros/macro:debug_assert path:macros/macro:env
        path:macros/macro:eprint path:macros/macro:format_args path:macros/macro:include_str
        path:macros/macro:matches path:macros/macro:write path:macros/macro:writeln"""
)
ATTRIBUTES = _in_std(
    """path:attributes/fn:allow path:attributes/fn:cfg path:attributes/fn:cfg_attr path:attributes/fn:doc
        path:attributes/fn:should_panic path:attributes/fn:test"""
)
# On a receiver of unknown type, these are nearly always the methods of the library's own types.
METHODS = word_set(
    """all and_then any as_bytes as_deref as_mut as_ptr as_ref as_slice as_str borrow borrow_mut chain chars
    clear clone cloned cmp collect contains contains_key copied count dedup drain ends_with entry enumerate
    expect extend filter filter_map find find_map first flat_map flatten fold for_each get get_mut insert into
    into_iter into_owned is_empty is_err is_none is_none_or is_ok is_some is_some_and iter iter_mut join keys
    last len lines lock map map_err map_or map_or_else max min next ok ok_or ok_or_else or_default or_else
    or_insert or_insert_with peekable pop position push push_str remove replace retain rev saturating_add
    saturating_sub skip sort sort_by sort_by_key sort_unstable split split_once starts_with strip_prefix
    strip_suffix sum take then then_some to_owned to_string to_vec transpose trim try_into unwrap unwrap_err
    unwrap_or unwrap_or_default unwrap_or_else values zip"""
)

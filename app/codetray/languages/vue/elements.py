"""The tags that are no component of an application's own."""

_HTML = """
a abbr address area article aside audio b base bdi bdo big blockquote body br button canvas caption center
cite code col colgroup data datalist dd del details dfn dialog div dl dt em embed fieldset figcaption figure
font footer form h1 h2 h3 h4 h5 h6 head header hgroup hr html i iframe img input ins kbd label legend li link
main map mark math menu meta meter nav noscript object ol optgroup option output p param picture pre progress
q rp rt ruby s samp script section select small source span strong style sub summary sup table tbody td
textarea tfoot th thead time title tr track u ul var video wbr
"""
_SVG = """
animate animateMotion animateTransform circle clipPath defs desc ellipse filter foreignObject g image line
linearGradient marker mask metadata path pattern polygon polyline radialGradient rect set stop svg switch
symbol text textPath tspan use view
"""
_VUE = "component keep-alive slot suspense teleport template transition transition-group"
_BUILT_IN = frozenset({"", *_HTML.split(), *_SVG.split(), *_VUE.split()})


def is_built_in(tag: str) -> bool:
    is_svg_filter = tag.startswith("fe") and tag[2:3].isupper()
    return tag in _BUILT_IN or is_svg_filter

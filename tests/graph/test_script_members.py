"""Members in JavaScript and TypeScript that are taken out of an object, static, or global."""

import pytest

from tests.graph.marks import assert_marked

USE_SIZE = """export function useSize() {
    function formatSize(n) {}
    return { formatSize } // certain
}"""


@pytest.mark.parametrize(
    "opening",
    [
        "function go() { const { formatSize } = useSize()",
        "function go() { const { formatSize = plain } = sizes[0]",
        "function go() { const formatSize = useSize().formatSize",
        "function go({ formatSize }) {",
    ],
)
def test_a_function_that_is_taken_out_of_an_unknown_object_is_followed(opening):
    user = (
        f"{opening} // possible\nformatSize(1) // possible\n}}\nfunction other(formatSize) {{ formatSize() }}"
    )
    assert_marked({"size.ts": USE_SIZE, "user.ts": user}, "size.ts", "useSize.formatSize")


def test_a_template_uses_what_an_auto_imported_composable_gives():
    page = """<script setup>
        const { formatSize } = useSize() // possible
        </script>
        <template>{{ formatSize(1) }} possible
        </template>"""
    assert_marked({"size.ts": USE_SIZE, "Page.vue": page}, "size.ts", "useSize.formatSize")


def test_what_is_taken_out_of_another_object_is_a_namesake():
    user = "const other = { formatSize() {} }\nconst { formatSize } = other\nformatSize()"
    assert_marked({"size.ts": USE_SIZE, "user.ts": user}, "size.ts", "useSize.formatSize")

"""Accessibility checks with axe-core."""

from axe_playwright_python.base import AXE_SCRIPT


def violations(page_or_frame) -> list:
    """Each broken rule with its element. Frames inside are left out, and the document must allow scripts."""
    page_or_frame.evaluate(f"() => {{ {AXE_SCRIPT} }}")
    found = page_or_frame.evaluate(
        "axe.run({iframes: false, preload: false, resultTypes: ['violations']}).then(result => result.violations)"
    )
    return [f"{rule['id']}: {node['html'][:160]} {node['failureSummary']}" for rule in found for node in rule["nodes"]]

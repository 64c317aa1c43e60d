"""What every page owes its readers: no axe violation, and no sideways scrolling."""

from axe_playwright_python.sync_playwright import Axe

SCREENS = [("light", 1280), ("dark", 360)]

# Only the violations leave the browser: the whole report takes longer to send than to make.
_AUDIT = """async () => {
  const { violations } = await axe.run({ resultTypes: ["violations"] });
  const faults = violations.map(({ id, nodes }) => `${id}: ${nodes[0].html.slice(0, 200)}`);
  const { scrollWidth, clientWidth } = document.documentElement;
  if (scrollWidth > clientWidth) faults.push(`${scrollWidth} px wide`);
  for (const image of document.images) await image.decode().catch(() => faults.push(image.src));
  return faults;
}"""
_AXE = Axe().axe_script


def use_screen(page, scheme, width):
    page.emulate_media(color_scheme=scheme)
    page.set_viewport_size({"width": width, "height": 800})


def faults(page):
    page.wait_for_function("() => !document.querySelector('convolution-explorer:not(:defined)')")
    if not page.evaluate("'axe' in window"):
        page.evaluate(_AXE)
    return [f"{page.url} at {page.viewport_size['width']}: {f}" for f in page.evaluate(_AUDIT)]


def faults_on_every_screen(page):
    found = []
    for screen in SCREENS:
        use_screen(page, *screen)
        found += faults(page)
    return found

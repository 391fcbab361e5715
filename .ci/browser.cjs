// Works the reports that `browser` has written into the current folder, as a reader would.

const assert = require("node:assert/strict");
const { readFileSync, statSync } = require("node:fs");
const { after, test } = require("node:test");
const { pathToFileURL } = require("node:url");
const { chromium } = require("playwright-core");

const QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking"];
const LAPTOP = { viewport: { width: 1366, height: 650 } };
const PHONE = { viewport: { width: 390, height: 780 }, hasTouch: true, isMobile: true };
// The width of A4 within margins of 15 mm.
const PAPER = { viewport: { width: 680, height: 1000 } };

const launched = chromium.launch({ executablePath: process.env.CHROMIUM, args: QUIET });
after(async () => (await launched).close());

/** A test on one report, which also fails on any error, dialog or request. */
function scenario(title, name, options, steps) {
  test(`${name}: ${title}`, async () => {
    const url = pathToFileURL(`${name}.html`).href;
    const page = await (await launched).newPage({ offline: true, ...options });
    const faults = [];
    page.on("pageerror", (error) => faults.push(`script error: ${error}`));
    page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
    page.on("dialog", (dialog) => faults.push("a name ran as code") && dialog.dismiss());
    page.on("request", (request) => {
      if (!/^(data|blob):/.test(request.url()) && request.url() !== url) faults.push(request.url());
    });
    try {
      await page.goto(url);
      await page.waitForSelector("body.ready");
      await steps(page, (selector) => page.locator(`${selector}:visible`));
    } finally {
      await page.close();
      assert.deepEqual(faults, []);
    }
  });
}

const NAMES = "#nodes tbody td:first-child";
const FIGURE = "#communities figure";

async function assertInWindow(page, locator) {
  const [{ x, y, width, height }, window] = [await locator.boundingBox(), page.viewportSize()];
  assert(x >= 0 && y >= 0 && x + width <= window.width && y + height <= window.height + 1);
}

/** The texts that reach beyond their figure, or lie over another. */
function misplacedTexts(pictures) {
  return pictures.flatMap((picture) => {
    const frame = picture.getBoundingClientRect();
    const texts = [...picture.querySelectorAll("text")].map((it) => [it.textContent, it.getBoundingClientRect()]);
    const shown = texts.filter(([, box]) => box.width > 0);
    const isCut = (box) => box.left < frame.left - 1 || box.right > frame.right + 1;
    const overlap = (a, b, low, high) => Math.min(a[high], b[high]) - Math.max(a[low], b[low]);
    const covers = (a, b) => a !== b && overlap(a, b, "left", "right") > 1 && overlap(a, b, "top", "bottom") > a.height / 3;
    return shown.filter(([, box]) => isCut(box) || shown.some(([, other]) => covers(box, other))).map(([text]) => text);
  });
}

scenario("names stay text, and are whole", "club", LAPTOP, async (page, seen) => {
  await page.fill("#search", "onerror");
  assert.deepEqual(await seen(NAMES).allInnerTexts(), ["</script><img/src=x/onerror=alert(1)>"]);
  await page.fill("#search", "<script>");
  await page.press("#search", "Enter");
  assert.match(await seen("#card").innerText(), /<\/svg><script>alert\(2\)/);
  assert.equal(await page.locator("script, img").count(), 1, "a name became an element");
  await page.fill("#search", "isoform");
  assert.deepEqual((await seen(NAMES).allInnerTexts()).map((name) => name.slice(-3)).sort(), ["one", "two"]);
});

scenario("the search forgives, and survives a return", "club", LAPTOP, async (page, seen) => {
  const found = async (text) => (await page.fill("#search", text), seen(NAMES).allInnerTexts());
  assert.deepEqual(await found("zoe"), ["Zoë"]);
  assert.match((await found("総合")).join(), /^東京.*専攻$/);
  assert.deepEqual(await found("nobody"), []);
  assert.match(await seen("#nodes .count").innerText(), /nobody.*none/);
  assert.deepEqual(await found("pyr "), ["pyr", "pyruvate", "apyr"]);
  await page.press("#search", "Enter");
  await page.goto("about:blank");
  await page.goBack();
  await page.waitForSelector("body.ready");
  assert.equal(await page.inputValue("#search"), "pyr ");
  assert.deepEqual(await seen(NAMES).allInnerTexts(), ["pyr", "pyruvate", "apyr"]);
  assert.equal(await seen("#card-node h3").innerText(), "pyr");
});

scenario("tables sort by number", "club", LAPTOP, async (page, seen) => {
  await seen('#nodes th[data-field="degree"]').dblclick();
  assert.equal(await seen(NAMES).nth(1).innerText(), "<script>", "it has the second highest degree");
  await page.selectOption("#view", { index: 1 });
  await seen("#communities th").nth(1).click();
  const sizes = (await seen("#communities td:nth-child(2)").allInnerTexts()).map(Number);
  assert.deepEqual(sizes, [5, 6, 11, 12]);
});

scenario("a node is selected everywhere, and stays so at another level", "club", LAPTOP, async (page, seen) => {
  const hub = seen(`${FIGURE} g[data-node="0"]`);
  await hub.hover();
  assert.match(await seen("#tip").innerText(), /^<script>/);
  await hub.click();
  assert.equal(await seen("#nodes tr.chosen td:first-child").innerText(), "<script>");
  assert.match(await page.getAttribute("#matrix .row", "d"), /^M[^M]+$/);
  const colours = () => seen(`${FIGURE} circle[fill]`).evaluateAll((all) => all.map((it) => it.getAttribute("fill")));
  const before = await colours();
  await page.selectOption("#view", { index: 1 });
  assert.notDeepEqual(await colours(), before);
  assert.equal(await seen(`${FIGURE} g.chosen[data-node="0"]`).count(), 1);
  assert.equal(await seen("#communities tr.chosen").count(), 1);
  await page.keyboard.press("Escape");
  assert.equal(await page.locator(".chosen, .faded").count(), 0);
});

scenario("a community is selected everywhere, and its members copy", "many", LAPTOP, async (page, seen) => {
  await page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
  await seen('#nesting svg [data-group="0:0"]').first().click();
  await assertInWindow(page, seen("#card-group"));
  for (const place of ["#communities svg", "#communities table", "#nesting", "#trust", "#melting"]) {
    assert((await seen(`${place} .chosen`).count()) > 0, place);
  }
  await page.click("#copy");
  await page.getByText("Copied").waitFor();
  const members = (await page.evaluate(() => navigator.clipboard.readText())).split("\n");
  assert.deepEqual(members.map(Number).sort((a, b) => a - b), [...Array(30).keys()]);
  assert.deepEqual((await seen(NAMES).allInnerTexts()).sort(), members.sort());
  assert.equal(await seen(`${FIGURE} g[data-node]:not(.faded)`).count(), 30);
  assert.match(await seen("#card").innerText(), /branch 0\s+30\s+67%[^]*sharp/);
});

scenario("the tree of levels and the user's groups choose the grouping", "nested", LAPTOP, async (page, seen) => {
  const rows = () => seen("#communities tbody tr").count();
  for (const [level, communities, members] of [[0, 4, 64], [1, 16, 16]]) {
    await seen(`[data-name="levels"] [data-group="${level}:1"] > rect`).first().click();
    assert.equal(await rows(), communities);
    assert.equal(await seen(`${FIGURE} g[data-node]:not(.faded)`).count(), members);
  }
  const odd = seen("#yours tbody tr").filter({ hasText: /^odd/ });
  assert.match(await odd.innerText(), /not distinct\s+even/);
  await odd.locator("td").nth(1).click();
  assert.equal(await rows(), 5);
  assert.match(await seen("#card-group").innerText(), /odd\s+32 nodes, not distinct/);
});

scenario("the matrix follows the slider, and names a pair at the pointer", "many", LAPTOP, async (page, seen) => {
  const frequencyAt = async (key, across, down) => {
    await page.press("#slider", key);
    const { width, height } = await seen("#matrix image").boundingBox();
    await page.hover("#matrix", { position: { x: across * width, y: down * height } });
    await assertInWindow(page, seen("#tip"));
    assert.equal(await seen("#tip strong").count(), 2);
    return Number((await seen("#tip").innerText()).match(/(\d+)% of the time/)[1]);
  };
  assert((await frequencyAt("Home", 0.98, 0.99)) > 90);
  assert((await frequencyAt("Home", 0.02, 0.99)) < 10);
  assert((await frequencyAt("End", 0.98, 0.99)) < 10);
  assert.equal(await seen('[data-name="matrix"] g[data-group] text').count(), 30, "a block has no number");
});

scenario("a saved figure stands alone", "club", { ...LAPTOP, colorScheme: "dark" }, async (page, seen) => {
  await seen("#key .badge").first().click();
  for (const name of ["network", "matrix"]) {
    const [download] = await Promise.all([page.waitForEvent("download"), seen(`[data-name="${name}"] .save`).click()]);
    assert.equal(download.suggestedFilename(), `${name}.svg`);
    const text = readFileSync(await download.path(), "utf8");
    assert.doesNotMatch(text, /faded|chosen|veil|var\(/);
    const root = (text) => new DOMParser().parseFromString(text, "image/svg+xml").querySelector("parsererror");
    assert.equal(await page.evaluate(root, text), null);
    assert.equal(text.split("<image").length - 1, name === "matrix" ? 2 : 0, "one frame and the scale");
  }
});

scenario("dark mode is dark, figures too", "club", { ...LAPTOP, colorScheme: "dark" }, async (page, seen) => {
  const red = (selector, property) =>
    seen(selector).first().evaluate((it, property) => Number(getComputedStyle(it)[property].match(/\d+/)), property);
  assert((await red("body", "backgroundColor")) < 50 && (await red(`${FIGURE} > svg > rect`, "fill")) < 50);
  assert((await red("h1", "color")) > 200 && (await red(`${FIGURE} text[data-node]`, "fill")) > 200);
});

scenario("noise has a warning at the top and beside the results", "random", LAPTOP, async (page, seen) => {
  await assertInWindow(page, seen(".verdict"));
  for (const place of [".verdict", "#communities", "#nodes", "#nesting", "#melting"]) {
    assert.match(await seen(place).innerText(), /shown to be real/, place);
  }
  assert.equal(await page.locator(".solid").count(), 0);
});

for (const [name, nodes, communities] of [["club", 34, 2], ["many", 900, 30], ["nested", 256, 16]]) {
  scenario("print has everything, or says what it lacks", name, PAPER, async (page, seen) => {
    await page.emulateMedia({ media: "print", colorScheme: "dark" });
    await page.evaluate(() => dispatchEvent(new Event("beforeprint")));
    const isCut = (it) => it.scrollHeight > it.clientHeight + 1 || it.scrollWidth > it.clientWidth + 1;
    for (const part of await seen(":is(main, .scroller, figure)").all()) assert(!(await part.evaluate(isCut)));
    assert.deepEqual(await seen("figure > svg").evaluateAll(misplacedTexts), []);
    assert.equal(await page.locator("details:not([open])").count(), 0);
    assert.equal(await seen("#communities tbody tr").count(), communities);
    const listed = await seen(NAMES).count();
    if (listed < nodes) assert.match(await seen("#nodes .count").innerText(), RegExp(`${listed} of ${nodes}`));
    assert.match(await seen(".printed").innerText(), /This printout shows/);
    assert.equal(await page.evaluate(() => getComputedStyle(document.body).backgroundColor), "rgb(255, 255, 255)");
  });

  scenario("a phone can read and work it", name, PHONE, async (page, seen) => {
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 390);
    const sizes = (texts) => texts.map((it) => parseFloat(getComputedStyle(it).fontSize) * Math.hypot(it.getScreenCTM().a, it.getScreenCTM().b));
    assert(Math.min(...(await seen("svg text").evaluateAll(sizes))) > 8.9);
    const slider = await page.locator("#slider").boundingBox();
    await page.tap("#slider", { position: { x: slider.width - 4, y: slider.height / 2 } });
    assert(slider.width > 200);
    assert.equal(await page.getAttribute("#melting", "data-current"), await page.getAttribute("#slider", "max"));
    await page.tap("#matrix");
    assert.match(await seen("#tip").innerText(), /% of the time/);
    await assertInWindow(page, seen("#tip"));
    await assertInWindow(page, seen("aside"));
    await page.tap("#close");
    assert.equal(await seen("aside").count(), 0);
  });
}

scenario("100,000 nodes fit, and any can be found", "large", LAPTOP, async (page, seen) => {
  assert(statSync("large.html").size < 10e6);
  await page.fill("#search", "99998");
  await page.press("#search", "Enter");
  assert.equal(await seen("#card-node h3").innerText(), "99998");
  assert((await page.inputValue("#members")).split("\n").includes("99998"));
  assert.equal(await seen(`${FIGURE} .chosen circle`).count(), 1);
});

// A page in Firefox or WebKit, on a shared server over plain HTTP. Its console must stay clean.

import { expect } from "@playwright/test";
import { By } from "selenium-webdriver";

import { test as base } from "../fixtures.js";
import { Browser } from "./browser.js";

const LAPTOP = { width: 1400, height: 950 };

/** A Tab is the browser's page. Each action waits until it can be done, as Playwright's do. */
class Tab {
  #driver;

  constructor(driver) {
    this.#driver = driver;
  }

  goto(url) {
    return this.#driver.get(url);
  }

  /** Goes to an address, and waits for the first frame. */
  async open(url) {
    await this.goto(url);
    await this.expectText("#viewers").toMatch(/^[1-9]/);
  }

  resize(size) {
    return this.#driver.manage().window().setRect(size);
  }

  /** As Playwright's, so that the helpers of `fixtures.js` take a Tab too. */
  evaluate(script, argument = null) {
    return this.#driver.executeScript(script, argument);
  }

  async screenshot() {
    return Buffer.from(await this.#driver.takeScreenshot(), "base64");
  }

  click(selector) {
    return this.#act(selector, (element) => element.click());
  }

  /** Types into a field. A file input takes a path. */
  type(selector, ...keys) {
    return this.#act(selector, (element) => element.sendKeys(...keys));
  }

  press(key) {
    return this.#driver.actions().keyDown(key).keyUp(key).perform();
  }

  /** Presses the mouse at the first point of the screen, and lets it go at the last. */
  stroke(...points) {
    const [first, ...others] = points.map(([x, y]) => ({ x: Math.round(x), y: Math.round(y), duration: 0 }));
    const actions = this.#driver.actions().move(first).press();
    for (const point of others) actions.move(point);
    return actions.release().perform();
  }

  /** An assertion that waits, on the text of an element. That is empty while it is not displayed. */
  expectText(selector) {
    const read = (selector) => {
      const element = document.querySelector(selector);
      return element?.getClientRects().length ? element.innerText.trim() : "";
    };
    return expect.poll(() => this.evaluate(read, selector), { message: selector });
  }

  /** An assertion that waits, on whether an element is displayed, wholly in the window, and not covered. */
  expectInSight(selector) {
    const isInSight = (selector) => {
      const element = document.querySelector(selector);
      if (!element) return false;
      const { left, top, right, bottom } = element.getBoundingClientRect();
      const isInside = left >= 0 && top >= 0 && right <= innerWidth + 1 && bottom <= innerHeight + 1;
      return isInside && element.contains(document.elementFromPoint((left + right) / 2, (top + bottom) / 2));
    };
    return expect.poll(() => this.evaluate(isInSight, selector), { message: selector });
  }

  #act(selector, action) {
    return expect(async () => action(await this.#driver.findElement(By.css(selector)))).toPass({ timeout: 15_000 });
  }
}

export const test = base.extend({
  /** It takes seconds to start, so all tests share it. Each server is another origin, with storage of its own. */
  engine: [
    // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
    async ({}, use, { project }) => {
      const browser = new Browser();
      try {
        await browser.start(project.name);
        await use(browser);
      } finally {
        await browser.stop();
      }
    },
    { scope: "worker" },
  ],

  tab: async ({ engine, server }, use) => {
    await server.share();
    const tab = new Tab(engine.driver);
    await tab.resize(LAPTOP);
    await use(tab);
    const messages = engine.messages.splice(0);
    await tab.goto("about:blank");
    engine.messages.length = 0;
    expect(messages).toEqual([]);
  },
});

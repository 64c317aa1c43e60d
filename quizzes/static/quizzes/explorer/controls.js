// A menu for each setting.

import { html } from "./dom.js";
import { SETTINGS, choiceNamed } from "./settings.js";

const EDITED = "edited";

export class Controls {
  constructor(onChange) {
    this.menus = {};
    const labels = Object.entries(SETTINGS).map(([name, { label, symbol, choices }]) => {
      const options = choices.map((choice) => html("option", { value: choice }, String(choice).replace("-", " ")));
      // Shown in place of an edited preset's name, so that the preset can be chosen again.
      const edited = name.endsWith("Preset") ? html("option", { hidden: "", disabled: "" }, EDITED) : [];
      const menu = (this.menus[name] = html("select", { "aria-label": label }, options, edited));
      menu.addEventListener("change", () => onChange(name, choiceNamed(name, menu.value)));
      return html("label", {}, html("span", {}, label, symbol ? [" ", html("var", {}, symbol)] : []), menu);
    });
    this.element = html("div", { class: "cx-controls" }, labels);
  }

  paint({ settings, edits }) {
    for (const [name, menu] of Object.entries(this.menus)) menu.value = edits[name]?.size ? EDITED : settings[name];
  }
}

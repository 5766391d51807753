import { css } from "lit";
import { define } from "../components/session-element.js";
import { VariablesPanel } from "./variables.js";

/** The playground's panel with its sections side by side, since an embed has more width than height. */
export class WideVariables extends VariablesPanel {
  static override styles = [
    VariablesPanel.styles,
    css`
      .body {
        display: grid;
        grid-template-columns: repeat(auto-fit, minmax(13em, 1fr));
        align-content: start;
        align-items: start;
        gap: 10px 20px;
        padding-top: 10px;
      }
    `,
  ];
}

define("cairn-wide-variables", WideVariables);

// Runs the grammar through the library that VS Code colours text with.

const assert = require("node:assert");
const fs = require("node:fs");
const test = require("node:test");
const oniguruma = require("vscode-oniguruma");
const textmate = require("vscode-textmate");

const GRAMMAR = require.resolve("./aicc.tmLanguage.json");

test("each kind of token gets its scope", async () => {
  await oniguruma.loadWASM(fs.readFileSync(require.resolve("vscode-oniguruma/release/onig.wasm")));
  const registry = new textmate.Registry({
    onigLib: Promise.resolve(oniguruma),
    loadGrammar: async () => textmate.parseRawGrammar(fs.readFileSync(GRAMMAR, "utf8"), GRAMMAR),
  });
  const grammar = await registry.loadGrammar("source.aicc");
  const line = 'Tree(/* a /* b */ c */ 速度: -1.5e-3, r#"x"y"#, "\\"//", 逃跑2, true) /// doc';
  const scopes = new Map();
  for (const token of grammar?.tokenizeLine(line, textmate.INITIAL).tokens ?? []) {
    scopes.set(line.slice(token.startIndex, token.endIndex).trim(), token.scopes.at(-1));
  }
  for (const [text, scope] of [
    ["Tree", "entity.name.type"],
    ["c", "comment.block"],
    ["速度", "variable.other.property"],
    ["-1.5e-3", "constant.numeric"],
    ['x"y', "string.quoted.other"],
    ["//", "string.quoted.double"],
    ["逃跑2", "entity.name.function"],
    ["true", "constant.language"],
    ["/// doc", "comment.line.documentation"],
  ]) {
    assert.equal(scopes.get(text), `${scope}.aicc`, text);
  }
});

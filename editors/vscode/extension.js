// Starts `puzzlewright lsp`, which does all the work.
const vscode = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

const LANGUAGE = "puzzlescript";

/** @type {LanguageClient | undefined} */
let client;

function start() {
  const settings = vscode.workspace.getConfiguration("puzzlewright");
  const server = {
    command: settings.get("path", "puzzlewright"),
    args: ["lsp", "--time-limit", String(settings.get("timeLimit"))],
  };
  const options = { documentSelector: [{ language: LANGUAGE }], initializationOptions: { images: true } };
  client = new LanguageClient("puzzlewright", server, options);
  client.start().catch(() => {
    vscode.window.showErrorMessage(
      "Could not run puzzlewright. Give its path in the setting puzzlewright.path.",
    );
  });
}

/**
 * Most games are `.txt` files, so they are known by a header that every game has.
 * @param {vscode.TextDocument} document
 */
function notice(document) {
  if (document.languageId === LANGUAGE) {
    if (!client) start();
  } else if (document.languageId === "plaintext" && /^\s?collisionlayers\b/im.test(document.getText())) {
    vscode.languages.setTextDocumentLanguage(document, LANGUAGE);
  }
}

/** @param {vscode.ExtensionContext} context */
exports.activate = (context) => {
  context.subscriptions.push(vscode.workspace.onDidOpenTextDocument(notice));
  vscode.workspace.textDocuments.forEach(notice);
};

exports.deactivate = () => client?.stop();

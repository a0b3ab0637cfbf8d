// Answers one question of hints.js, away from the page's thread.

import { advise } from "./adviser.js";

self.onmessageerror = () => reportError(new Error("The question could not be read."));
self.onmessage = ({ data }) => advise(data, (progress) => postMessage(progress)).then(postMessage, reportError);

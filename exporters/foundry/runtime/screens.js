// One referee. Foundry runs each hook and each query on every browser that a GM has open, so these agree on the one
// that plays the cards: the last to load. The others pass their requests on, and take over if it goes.

const CHANNEL = `system.${SYSTEM}`;
/** How long the referee's screen has to show that it is there. */
const SCREEN_TIMEOUT = 3000;
/** The outcome of each request that this screen has served, and those that it has passed on, by their id. */
const served = new Map();
const passedOn = new Map();
/** @type {string | null} When this screen became the referee's; null while another is. */
let claim = "";
let takeOverTimer = null;

const tellScreens = (news) => game.socket.emit(CHANNEL, news);

/** Whether this client is the one that writes what the rules say. */
function isReferee() {
  if (!game.user.isActiveGM) return false;
  if (claim === null && takeOverTimer === null) callReferee(null);
  return claim !== null;
}

function callReferee(request) {
  tellScreens({ calls: true, request });
  takeOverTimer ??= setTimeout(takeOver, SCREEN_TIMEOUT);
}

/** As `serve`, however many screens the request reaches. */
function serveOnce(request) {
  const id = request.requestId;
  if (claim === null) {
    callReferee(request);
    return new Promise((resolve) => passedOn.set(id, { request, resolve }));
  }
  if (!id || !served.has(id)) served.set(id, serve(request));
  return served.get(id);
}

function stopWaiting() {
  clearTimeout(takeOverTimer);
  takeOverTimer = null;
}

function takeOver() {
  stopWaiting();
  claim = `${String(Math.round(game.time.serverTime)).padStart(16, "0")} ${game.socket.id}`;
  tellScreens({ claim });
  for (const { request, resolve } of passedOn.values()) resolve(serveOnce(request));
  passedOn.clear();
  // Sheets may have been edited while there was no referee.
  for (const actor of game.actors) refreshSoon(actor);
  resumeRefereeing();
}

async function hearScreen(news, userId) {
  if (userId !== game.user.id) return;
  if (news.claim > (claim ?? "")) {
    claim = null;
    stopWaiting();
  }
  if (news.leaves && claim === null) takeOver();
  passedOn.get(news.answers)?.resolve(news.refusal);
  passedOn.delete(news.answers);
  if (claim === null || !(news.calls || news.claim)) return;
  tellScreens({ claim });
  if (!news.request) return;
  const refusal = await serveOnce(news.request).catch((error) => (console.error(error), "ui.failed"));
  tellScreens({ answers: news.request.requestId, refusal });
}

function joinScreens() {
  if (!game.user.isGM) return;
  game.socket.on(CHANNEL, hearScreen);
  addEventListener("pagehide", () => claim && tellScreens({ leaves: true }));
  takeOver();
}

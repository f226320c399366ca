// A private table for the self-test. Roll20 has one tracker and one chat, and a Mod cannot make a page. So while a
// command runs there, these functions answer from memory. Characters and their attributes stay Roll20's own.

let substitutes = {};
const viaRoll20 = (name) => (...given) => (substitutes[name] ?? roll20()[name])(...given);
const [Campaign, findObjs, getObj, randomInteger, sendChat] = Object.keys(roll20()).map(viaRoll20);

function inMemory(values) {
  const set = (name, value) => Object.assign(values, typeof name === "string" ? { [name]: value } : name);
  return { id: values._id, get: (name) => values[name] ?? "", set };
}

class PrivateTable {
  /** It has a token for each character. `gm` is the id of the player who types there. */
  constructor(gm, characters) {
    const _pageid = `${NAME}-page`;
    const token = ({ id }, at) =>
      inMemory({ _id: `${NAME}-token-${at}`, _pageid, represents: id, layer: "objects", left: 0, top: 0 });
    Object.assign(this, { gm, tokens: characters.map(token), posts: [], dice: [] });
    this.page = inMemory({ _id: _pageid, scale_number: 1, scale_units: "m" });
    this.campaign = inMemory({ playerpageid: _pageid });
    this.saved = { ...freshState(), language: saved.language, scene: SELF_TEST.world.scene };
    this.saved = JSON.parse(JSON.stringify(this.saved));
  }

  /** Nothing else runs meanwhile, since the task does not wait. */
  within(task) {
    const [real, kept] = [roll20(), saved];
    // An action reaches characters who have no token, and must not reach the GM's own.
    const ours = this.tokens.map((token) => token.get("represents"));
    const isOurs = (each) => each.get("_type") !== "attribute" || ours.includes(each.get("_characterid"));
    saved = this.saved;
    substitutes = {
      Campaign: () => this.campaign,
      findObjs: (wanted) => (wanted._type === "graphic" ? [...this.tokens] : real.findObjs(wanted).filter(isOurs)),
      getObj: (type, id) => {
        const own = { graphic: this.tokens, page: [this.page] }[type];
        return own ? own.find((each) => each.id === id) : real.getObj(type, id);
      },
      randomInteger: () => this.dice.shift() ?? 1,
      sendChat: (speaker, html) => this.posts.push(html),
    };
    try {
      return task();
    } finally {
      [saved, substitutes] = [kept, {}];
    }
  }

  type(words, tokens = this.tokens) {
    const selected = tokens.map(({ id }) => ({ _id: id }));
    this.within(() => obey({ type: "api", playerid: this.gm, content: `${COMMAND} ${words}`, selected }));
  }

  /** The words that each button posted so far would send, the latest first. */
  buttons() {
    const links = this.posts.flatMap((html) => [...html.matchAll(/href="([^"]*)"/g)]).map(([, link]) => link);
    const decoded = (link) => link.replace(/&#(\d+);/g, (_, code) => String.fromCharCode(code));
    return links.map((link) => decoded(link).slice(COMMAND.length + 1)).reverse();
  }

  world() {
    return this.within(() => worldOf(this.page.id, this.tokens.map(({ id }) => id)));
  }
}

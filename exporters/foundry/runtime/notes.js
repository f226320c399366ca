// Notes. `richNotes` is HTML, from Foundry's editor. `notes` is plain text, from a roster, a pack or an earlier world.

const RICH_NOTES = "system.vtt.richNotes";

const noteFields = () => ({ notes: textField(), richNotes: new foundry.data.fields.HTMLField() });

function paragraphsOf(plain) {
  // The editor would close up the spaces that line a text up.
  const paragraph = (line) => `<p>${foundry.utils.escapeHTML(line).replace(/^ | (?= )/g, "\u00a0")}</p>`;
  return plain ? plain.split(/\r?\n/).map(paragraph).join("") : "";
}

/** Plain text is shown as it is, with no links or rolls made of it. */
async function notesView(document) {
  const { richNotes, notes } = document.system.vtt;
  const options = { secrets: document.isOwner, relativeTo: document };
  const enriched = await foundry.applications.ux.TextEditor.implementation.enrichHTML(richNotes, options);
  return { source: richNotes + paragraphsOf(notes), shown: enriched + paragraphsOf(notes) };
}

/** What the editor saves holds the plain text too. */
const withNotesMerged = (changes) => (RICH_NOTES in changes ? { ...changes, "system.vtt.notes": "" } : changes);

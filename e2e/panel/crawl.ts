export interface Crawl {
  /** By the page or dialog that it first showed on. */
  texts: { place: string; text: string; isError: boolean }[];
  places: string[];
  fields: string[];
}

/**
 * Runs in the page. From each link's screen it presses every control, follows whatever that opens, and submits
 * each field with values meant to be refused. It gives all the text that showed. Of what would change
 * something, only those values reach the hub.
 */
export async function crawl({ links, files }: { links: string[]; files: string[] }): Promise<Crawl> {
  const BAD_TEXTS = ['*(错[', `错${'x'.repeat(30_000)}`];
  const BAD_NUMBERS = ['999999999999999'];
  const FIELDS = 'textarea, input:not([type=hidden], [type=file], [type=radio], [type=checkbox])';
  const CONTROLS = `${FIELDS}, button, summary, option, [role=menuitem], [type=radio], [type=checkbox]`;
  const SKIPPED = ':disabled, [readonly], [type=submit], .dialog-close, .list-row, .toast *, .xterm *';
  const texts = new Map();
  const places = new Set<string>();
  const fields = [];
  const tried = new Set();

  let busy = 0;
  const during = (work) => {
    busy++;
    return work.finally(() => busy--);
  };
  const { fetch, setTimeout } = window;
  const tick = () => scheduler.postTask(() => {});
  window.fetch = async (url, init) => {
    const isHeldBack = init?.method === 'POST' && !/错|9{15}|"dryRun":true/.test(init.body);
    const response = isHeldBack
      ? Response.json({ error: { code: 'held_back', message: '未发送。' } }, { status: 409 })
      : await during(fetch(url, init));
    const json = response.json.bind(response);
    return Object.assign(response, { json: () => during(json()) });
  };
  // Painting would take most of the time.
  document.styleSheets[0].insertRule('html, dialog, ::backdrop, [popover] { opacity: 0 !important }');
  // Short delays, such as React's before a part that has just loaded, are cut and waited for.
  window.setTimeout = (run, ms = 0, ...rest) => {
    if (ms > 300) return setTimeout(run, ms, ...rest);
    during(new Promise((resolve) => setTimeout(resolve)).then(tick));
    return setTimeout(run, 0, ...rest);
  };
  await Promise.all(files.map((file) => import(file)));

  const all = (selector, within = document) => [...within.querySelectorAll(selector)];
  const dialog = () => all('dialog[open]').at(-1);
  const dialogTitle = () =>
    dialog()
      ?.querySelector('h2')
      .textContent.replace(/“.*”|\d/g, '');
  const labelOf = (element) =>
    (element.ariaLabel ?? element.labels?.[0]?.textContent ?? (element.name || element.textContent))
      .replace(/[\d\s]+/g, '')
      .slice(0, 30);

  async function settle() {
    const deadline = Date.now() + 30_000;
    for (let calm = 0; calm < 3 && Date.now() < deadline; calm = busy ? 0 : calm + 1)
      await (busy ? new Promise((resolve) => setTimeout(resolve, 2)) : tick());
    const place = dialogTitle() ?? history.state?.place.page;
    if (busy) throw new Error(`${place} never stops asking the hub.`);
    places.add(place);
    const note = (text, element) => {
      const isError = !!element.closest('[role=alert], .toast');
      if (text?.trim() && !texts.has(text)) texts.set(text, { place, text: text.slice(0, 500), isError });
    };
    for (const element of all('body *:not(code, code *, pre, pre *, style, textarea, svg *, .xterm *)')) {
      for (const node of element.childNodes) if (node instanceof Text) note(node.data, element);
      for (const name of ['title', 'aria-label', 'placeholder', 'alt'])
        note(element.getAttribute(name), element);
    }
  }

  /** Those within reach, by a name that stays the same when they are drawn again. */
  function controls(): Map<string, HTMLElement> {
    const scope = all('[role=menu]').at(-1) ?? dialog() ?? document;
    const shown = all(CONTROLS, scope).filter(
      (each) => !each.matches(SKIPPED) && (each.closest('select') ?? each).checkVisibility(),
    );
    return new Map(shown.map((each) => [`${dialogTitle() ?? ''}/${each.tagName}/${labelOf(each)}`, each]));
  }

  function fill(element, value) {
    // React notices only a value that is set past its own setter.
    Reflect.set(Object.getPrototypeOf(element), 'value', value, element);
    element.dispatchEvent(new Event(element.matches('select') ? 'change' : 'input', { bubbles: true }));
  }

  function key(element, name) {
    element.dispatchEvent(new KeyboardEvent('keydown', { key: name, bubbles: true, cancelable: true }));
  }

  async function press(element) {
    if (element.matches('option')) fill(element.closest('select'), element.value);
    else if (element.matches('[aria-haspopup=menu], [role=tab]')) key(element, 'Enter');
    else element.click();
    await settle();
  }

  async function submit(field, value) {
    const before = field.value;
    field.focus();
    for (const other of field.form ? all(':is(input, textarea):required', field.form) : [])
      if (!other.value) fill(other, other.placeholder || '测试');
    fill(field, value);
    await tick();
    if (field.form) field.form.requestSubmit();
    else key(field, 'Enter');
    field.blur();
    await settle();
    if (field.isConnected) fill(field, before);
  }

  async function open(link) {
    for (const menu of all('[role=menu]')) key(menu, 'Escape');
    for (const each of all('dialog[open]')) each.dispatchEvent(new Event('close'));
    // A pane that was closed would stay so.
    for (const name of Object.keys(localStorage)) if (name.endsWith('-hidden')) localStorage.removeItem(name);
    // By way of another page, so that this one starts afresh.
    for (const hash of [link === 'page=requests' ? 'page=report' : 'page=requests', link]) {
      history.replaceState(null, '', `#${hash}`);
      dispatchEvent(new HashChangeEvent('hashchange'));
      do await settle();
      while (document.querySelector('main > .spinner'));
    }
  }

  /** If other controls have led away from it, the way to it is gone again. */
  async function reach(name, [link, ...steps]) {
    if (!controls().has(name)) {
      await open(link);
      for (const step of steps) if (controls().has(step)) await press(controls().get(step));
    }
    return controls().get(name);
  }

  async function explore(way) {
    const names = [...controls().keys()].filter((name) => !tried.has(name));
    for (const name of names) tried.add(name);
    for (const name of names) {
      const control = await reach(name, way);
      if (!control) tried.delete(name);
      else if (control.matches(FIELDS)) {
        fields.push(name);
        for (const value of control.type === 'number' ? BAD_NUMBERS : BAD_TEXTS) {
          const field = await reach(name, way);
          if (field) await submit(field, value);
        }
      } else {
        await press(control);
        if (way.length < 8) await explore([...way, name]);
      }
    }
  }

  for (const link of links) {
    await open(link);
    await explore([link]);
  }
  return { texts: [...texts.values()], places: [...places], fields };
}

export interface Route {
  /** Where to start, each as a link's hash and the selector of the part to go through. */
  starts: [string, string][];
  /** The scripts and styles that load on demand. */
  files: string[];
  /** Paths that a press may post to, for a dialog that only shows after the answer. */
  passes: string[];
}

export interface Crawl {
  /** By the page or dialog that it first showed on. */
  texts: { place: string; text: string; isError: boolean }[];
  /** The words of each dialog that showed. */
  dialogs: string[];
  /** The fields that took every value. */
  unrefused: string[];
}

/** Runs before the page's scripts, since React keeps the `setTimeout` that it first finds. */
export function letDelaysBeCut(): void {
  window.timers = { real: setTimeout.bind(window) };
  window.setTimeout = (...timer) => (timers.cut ?? timers.real)(...timer);
}

/**
 * Runs in the page. From each start it presses every control, follows whatever that opens on the same page, and
 * submits each field with values meant to be refused. It gives all the text that showed. Of what would change
 * something, only those values reach the hub.
 */
export async function crawl({ starts, files, passes }: Route): Promise<Crawl> {
  const BAD_TEXTS = [`错${'x'.repeat(21_000)}`, '*(错['];
  const BAD_BY_TYPE = {
    number: ['999999999999999', '9e20'],
    url: ['ftp://x'],
    time: [''],
    'datetime-local': [''],
  };
  const FIELDS = 'textarea, input:not([type=hidden], [type=file], [type=radio], [type=checkbox])';
  const CONTROLS = `${FIELDS}, button, summary, option, [role=menuitem], [type=radio], [type=checkbox]`;
  /** What these open differs from chat to chat. */
  const OPENERS = '[aria-haspopup=menu], [role=tab]';
  const SKIPPED = `:disabled, [readonly], .dialog-close, .dialog-actions [type=button], .list-row, .folders *,
    .toast *, .xterm *`;
  const texts = new Map();
  const dialogs = new Set<string>();
  const unrefused = [];
  const tried = new Set();
  let [link, part] = starts[0];

  let busy = 0;
  const during = (work) => {
    busy++;
    return work.finally(() => busy--);
  };
  const { fetch } = window;
  const setTimeout = timers.real;
  // It comes after whatever React has left to draw, however slow the machine.
  const tick = () => scheduler.postTask(() => {}, { priority: 'background' });
  let isSubmitting = false;
  let refusals = 0;
  window.fetch = async (url, init) => {
    const isLetThrough = isSubmitting || passes.includes(url) || /"dryRun":true/.test(init?.body);
    if (init?.method === 'POST' && !isLetThrough)
      return Response.json({ error: { code: 'held_back', message: '未发送。' } }, { status: 409 });
    const response = await during(fetch(url, init));
    if (!response.ok) refusals++;
    const json = response.json.bind(response);
    return Object.assign(response, { json: () => during(json()) });
  };
  // Painting would take most of the time.
  document.styleSheets[0].insertRule('html, dialog, ::backdrop, [popover] { opacity: 0 !important }');
  // Short delays, such as React's before a part that has just loaded, are cut and waited for.
  timers.cut = (run, ms = 0, ...rest) => {
    if (ms > 300) return setTimeout(run, ms, ...rest);
    during(new Promise((resolve) => setTimeout(resolve)).then(tick));
    return setTimeout(run, 0, ...rest);
  };
  const loadStyle = (href) =>
    new Promise((onload) =>
      document.head.append(
        Object.assign(document.createElement('link'), { rel: 'stylesheet', href, onload }),
      ),
    );
  await Promise.all(files.map((file) => (file.endsWith('.css') ? loadStyle(file) : import(file))));

  const all = (selector, within = document) => [...within.querySelectorAll(selector)];
  const page = () => history.state?.place.page;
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
    const isBusy = () => busy > 0 || !!document.querySelector('.spinner');
    for (let calm = 0; calm < 3 && Date.now() < deadline; calm = isBusy() ? 0 : calm + 1)
      await (isBusy() ? new Promise((resolve) => setTimeout(resolve, 2)) : tick());
    const place = dialogTitle() ?? page();
    if (Date.now() >= deadline) throw new Error(`${place} never stops loading.`);
    if (dialog()) dialogs.add(dialog().textContent.slice(0, 2000));
    const note = (text, element) => {
      if (!text?.trim() || texts.has(text)) return;
      texts.set(text, {
        place,
        text: text.slice(0, 500),
        isError: !!element.closest('[role=alert], .toast'),
      });
    };
    for (const element of all(
      'body *:not(:is(code, pre, svg, .diff, .xterm) *, code, pre, style, textarea)',
    )) {
      for (const node of element.childNodes) if (node instanceof Text) note(node.data, element);
      for (const name of ['title', 'aria-label', 'placeholder', 'alt'])
        note(element.getAttribute(name), element);
    }
  }

  /** Those within reach, by a name that stays the same when they are drawn again. */
  function controls(): Map<string, HTMLElement> {
    const above = all('[role=menu]').at(-1) ?? dialog();
    const shown = (above ? all(CONTROLS, above) : all(`:is(${part}) :is(${CONTROLS})`)).filter(
      (each) => !each.matches(SKIPPED) && (each.closest('select') ?? each).checkVisibility(),
    );
    const title = dialogTitle() ?? '';
    const nameOf = (each) => `${each.matches(OPENERS) ? link : title}/${each.tagName}/${labelOf(each)}`;
    return new Map(shown.map((each) => [nameOf(each), each]));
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
    else if (element.matches(OPENERS)) key(element, 'Enter');
    else element.click();
    await settle();
  }

  /** Tells whether the browser, the page or the hub refused it. */
  async function submit(field, value) {
    const alerts = () => all('[role=alert]').map(({ textContent }) => textContent);
    const before = { value: field.value, refusals, alerts: alerts() };
    field.focus();
    for (const other of field.form ? all(':is(input, textarea):required', field.form) : [])
      if (!other.value) fill(other, BAD_BY_TYPE[other.type]?.[0] ?? (other.placeholder || '测试'));
    fill(field, value);
    await tick();
    const isInvalid = !field.validity.valid;
    isSubmitting = true;
    if (field.form) field.form.requestSubmit();
    else key(field, 'Enter');
    field.blur();
    await settle();
    isSubmitting = false;
    if (field.isConnected) fill(field, before.value);
    return isInvalid || refusals > before.refusals || alerts().some((each) => !before.alerts.includes(each));
  }

  async function closeAll() {
    for (const menu of all('[role=menu]')) key(menu, 'Escape');
    for (const each of all('dialog[open]')) each.dispatchEvent(new Event('close'));
    await settle();
  }

  async function open() {
    await closeAll();
    // A pane that was closed would stay so.
    for (const name of Object.keys(localStorage)) if (name.endsWith('-hidden')) localStorage.removeItem(name);
    // By way of another page, so that this one starts afresh.
    for (const hash of [link === 'page=requests' ? 'page=report' : 'page=requests', link]) {
      history.replaceState(null, '', `#${hash}`);
      dispatchEvent(new HashChangeEvent('hashchange'));
      await settle();
    }
  }

  /** If other controls have led away from it, the way to it is gone again: from here or else, slowly, afresh. */
  async function reach(name, way) {
    for (const goBack of [closeAll, open]) {
      if (controls().has(name)) break;
      await goBack();
      for (const step of way) {
        const shown = controls();
        if (!shown.has(name) && shown.has(step)) await press(shown.get(step));
      }
    }
    return controls().get(name);
  }

  async function refuse(name, way, { type, required }) {
    let isRefused = false;
    for (const value of BAD_BY_TYPE[type] ?? (required ? [...BAD_TEXTS, ' '] : BAD_TEXTS)) {
      const field = await reach(name, way);
      if (field && (await submit(field, value))) isRefused = true;
    }
    if (!isRefused) unrefused.push(name.replace(/\/\w+\//, '/'));
  }

  async function explore(way) {
    const here = page();
    const names = [...controls().keys()].filter((name) => !tried.has(name));
    for (const name of names) tried.add(name);
    for (const name of names) {
      const control = await reach(name, way);
      if (!control) tried.delete(name);
      else if (control.matches(FIELDS)) await refuse(name, way, control);
      else {
        await press(control);
        if (page() !== here) await open();
        else if (way.length < 7) await explore([...way, name]);
        // The same dialog may lead on elsewhere when another control has opened it.
        if (control.matches('dialog [type=submit]')) tried.delete(name);
      }
    }
  }

  for ([link, part] of starts) {
    await open();
    await explore([]);
  }
  return { texts: [...texts.values()], dialogs: [...dialogs], unrefused };
}

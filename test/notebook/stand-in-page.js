// The stand-in's page, written after saved copies of NotebookLM's and other drivers' reports. It draws what the wire sends it.
// `world` and `move` come from stand-in.ts.
const { options, notebookId, calls } = world;
const started = Date.now();
const words = {
  en: {
    sources: 'Sources',
    add: 'Add source',
    none: 'Saved sources will appear here',
    file: 'Upload files',
    url: 'Websites',
    text: 'Copied text',
    insert: 'Insert',
    urls: 'Enter URLs',
    details: 'Click to open citation details',
    controls: ['Good response', 'Needs improvement'],
    features: ['Audio Overview', 'Mind Map', 'Flashcards', 'Quiz'],
  },
  'zh-TW': {
    sources: '來源',
    add: '新增來源',
    none: '已儲存的來源會顯示在這裡',
    file: '上傳檔案',
    url: '網站',
    text: '複製的文字',
    insert: '插入',
    urls: '輸入網址',
    details: '按一下即可開啟引用內容詳細資料',
    controls: ['答得好', '有待加強'],
    features: ['AI 簡報', 'AI 學習卡', 'AI 互動式測驗', 'AI 心智圖'],
  },
  'zh-CN': {
    sources: '来源',
    add: '添加来源',
    none: '已保存的来源将显示在此处',
    file: '上传文件',
    url: '网站',
    text: '复制的文字',
    insert: '插入',
    urls: '输入网址',
    details: '点击即可打开引用详情',
    controls: ['回答得很好', '有待改进'],
    features: ['音频概览', '思维导图', '闪卡', '测验'],
  },
}[options.language ?? 'en'];

const $ = (selector) => document.querySelector(selector);
const safe = (text) => text.replace(/[&<"]/g, (character) => `&#${character.charCodeAt(0)};`);
const icon = (name) => `<mat-icon>${name}</mat-icon>`;
const named = (name) =>
  options.removed?.includes(name) ? 'x1' : options.renamed?.includes(name) ? `${name}-v2` : name;

function setHtml(element, html) {
  if (element.drawn !== html) element.innerHTML = html;
  element.drawn = html;
}

/** Gives each payload to `onPayload` as it comes. Resolves when the reply stops, with whether it was a refusal. */
function call(path, request, onPayload) {
  const xhr = new XMLHttpRequest();
  let [taken, refused] = [0, false];
  const take = () => {
    const lines = xhr.responseText.split('\n').slice(0, -1);
    for (const [tag, , json] of lines
      .slice(taken)
      .filter((line) => line[0] === '[')
      .flatMap(JSON.parse)) {
      if (tag !== 'wrb.fr') continue;
      if (json) onPayload(JSON.parse(json));
      else refused = true;
    }
    taken = Math.max(taken, lines.length);
  };
  xhr.open('POST', `/_/LabsTailwindUi/data/${path}`);
  xhr.setRequestHeader('x-same-domain', '1');
  xhr.onprogress = take;
  xhr.send(new URLSearchParams({ 'f.req': JSON.stringify(request), at: 'secret-token' }));
  return new Promise((resolve) => {
    xhr.onloadend = () => {
      take();
      resolve(refused);
    };
  });
}

async function rpc(kind, args) {
  let payload;
  await call(
    `batchexecute?rpcids=${calls[kind]}`,
    [[[calls[kind], JSON.stringify(args), null, 'generic']]],
    (sent) => {
      payload = move(sent, 'listing', options.wire);
    },
  );
  return payload;
}

const drawn = (text) => (options.differs ? text.replace(...options.differs) : text);

let notebook;
let history = [];
async function refresh() {
  const payload = await rpc('notebook', [notebookId, null, [2]]);
  if (!payload) return;
  const [[title, rows]] = payload;
  notebook = { title, sources: (rows ?? []).map(([[id], title, , [, state]]) => ({ id, title, state })) };
}

const stringsIn = (node) =>
  Array.isArray(node) ? node.flatMap(stringsIn) : typeof node === 'string' ? [node] : [];

function readFrame(payload) {
  const [[text, , , , [, , , cited, kind]], , , , final] = payload;
  const citations = (cited ?? []).map(([, [, , , , blocks, [[[id]]]]]) => ({
    source: notebook.sources.find((source) => source.id === id)?.title ?? 'Removed',
    passage: blocks?.[0].map((block) => stringsIn(block).join('')).join('\n'),
  }));
  return { frame: { text, final, reasoning: kind === 2 }, citations };
}

/** Once, as the notebook opens. */
async function loadHistory() {
  const turns = (await rpc('history', [notebookId]))?.[0]?.toReversed() ?? [];
  const moved = options.wire === 'citations' ? options.wire : undefined;
  history = turns.flatMap(([, , role, question], place) => {
    if (role !== 1) return [];
    const [frame] = turns[place + 1][4];
    return { question, ...readFrame(move([frame, null, null, null, true], 'frame', moved)) };
  });
}

/** The exchanges that were asked on this page. */
const live = [];
async function ask(question) {
  const exchange = { question, citations: [] };
  const later = (changes) => {
    const draw = () => Object.assign(exchange, changes) && drawChat();
    return options.lagMs ? setTimeout(draw, options.lagMs) : draw();
  };
  const earlier = [...history, ...live].map((each) => [each.question, null, 1]);
  live.push(exchange);
  const args = JSON.stringify([notebook.sources.map(({ id }) => [[id]]), question, earlier, [2], notebookId]);
  const refused = await call(`Orchestration/${calls.answer}`, [null, args], (payload) =>
    later(readFrame(move(payload, 'frame', options.wire))),
  );
  // In a language of which the driver knows no phrase.
  later(refused ? { frame: { text: 'Pyyntö hylättiin.', final: true } } : { ended: true });
}

async function drawHome(grid) {
  const rows = (await rpc('list', [null, 1]))?.[0] ?? [];
  const tile = ([title, , id]) =>
    grid
      ? `<project-button><span id="project-${id}-title">${safe(drawn(title))}</span></project-button>`
      : `<p>${safe(title)}</p>`;
  const own = options.foldsList ? `${tile(rows[0])}<button>See more</button>` : rows.map(tile).join('');
  document.body.innerHTML = `<h1>Welcome to NotebookLM. My notebooks</h1><button>${icon('grid_view')}</button>
    <div class="featured-projects-container">${tile(['Shakespeare', null, 'fea70000-0000-4000-8000-000000000001'])}</div>
    <div class="my-projects-container">${own || '<p>Create your first notebook</p>'}</div>`;
  $('button').onclick = () => {
    window.switchedView = true;
    drawHome(true);
  };
}

const isAnswering = () =>
  Date.now() - started < (options.busyMs ?? 0) || live.some(({ frame, ended }) => !ended && !frame?.final);

function drawShell() {
  document.body.innerHTML = `<div role="dialog" style="display:none"><textarea></textarea>😀</div>
    <header><input class="${named('title-input')}" value="Untitled notebook"></header><main>
    <section class="${named('source-panel')}" aria-label="${words.sources}">
      <nb-button class="${named('add-source-button')}"><button id="add">${icon('add')}<span>${words.add}</span></button></nb-button>
      <input><nb-icon-button class="submit-button"><button>${icon('arrow_forward')}</button></nb-icon-button><div id="rows"></div><p id="viewer"></p>
    </section>
    <section><h2 class="cover-title"></h2><div id="chat"><div id="slots"></div></div><p role="alert">${options.banner ?? ''}</p>
      <form><textarea id="box" class="${named('query-box-input')}" maxlength="${options.mostChars ?? 1e6}"></textarea>
      <nb-icon-button class="${named('submit-button')}"><button type="button" id="send" disabled></button></nb-icon-button></form>
    </section><aside>${words.features.map((name) => `<button>${name}</button>`).join('')}</aside></main>
    <div id="overlay"></div><div id="tooltip"></div>`;
  const box = $('#box');
  const send = () => {
    if (isAnswering()) return;
    ask(box.value);
    box.value = '';
  };
  box.oninput = () => {
    $('#send').disabled = false;
  };
  box.onkeydown = (event) => {
    if (event.key === 'Enter') send();
  };
  $('#send').onclick = send;
  if (options.announcement) {
    setHtml(
      $('#overlay'),
      '<mat-dialog-container role="dialog">New! <button>Try it</button></mat-dialog-container>',
    );
    document.onkeydown = ({ key }) => key === 'Escape' && setHtml($('#overlay'), '');
  }
  let presses = 0;
  $('#add').onclick = () => ++presses > (options.deadPresses ?? 0) && openDialog();
}

function openDialog() {
  const show = (html) =>
    setHtml(
      $('#overlay'),
      `<mat-dialog-container role="dialog"><add-sources-dialog>${html}
      <mat-progress-bar role="progressbar">Source limit</mat-progress-bar></add-sources-dialog></mat-dialog-container>`,
    );
  const add = async (kind, source, upload) => {
    setHtml($('#overlay'), '');
    await rpc(kind, [[source], notebookId, [2]]);
    if (upload) await fetch('/upload', { method: 'POST', body: JSON.stringify(upload) });
    if (options.strayTo) location.assign(`/notebook/${options.strayTo}`);
  };
  show(`<textarea placeholder="Search the web"></textarea><button id="file">${icon('upload')}<span>${words.file}</span></button>
    <button id="url">${icon('link_2')}<span>${words.url}</span></button><input type="file" hidden>
    <button id="text">${icon('content_paste')}<span>${words.text}</span></button>`);
  const picker = $('[type=file]');
  $('#file').onclick = () => picker.click();
  picker.onchange = async () => {
    const [file] = picker.files;
    add('file', [file.name], { title: file.name, content: await file.text() });
  };
  for (const kind of ['url', 'text']) {
    $(`#${kind}`).onclick = () => {
      const mark = kind === 'url' ? `aria-label="${words.urls}"` : 'class="copied-text-input-textarea"';
      show(
        `<textarea id="entry" ${mark}></textarea><button id="insert"><span>${words.insert}</span></button>`,
      );
      $('#insert').onclick = () =>
        add('add', kind === 'url' ? [null, null, [$('#entry').value]] : [null, ['', $('#entry').value]]);
    };
  }
}

function drawSources() {
  const row = ({ title, state }) =>
    `<div class="${named('single-source-container')} ${state === 3 ? 'single-source-error-container' : ''}">${icon('more_vert')}
      <span class="${named('source-title')}">${safe(drawn(title))}</span>${state === 1 ? '<mat-spinner>◌</mat-spinner>' : ''}</div>`;
  const rows = notebook.sources.map(row);
  setHtml($('#rows'), rows.join('') || `<p>${words.none}</p>`);
}

function listHtml(tag, lines) {
  const item =
    '<labs-tailwind-structural-element-view-v2><paragraph-element-view><li class="paragraph list-item">$1</li></paragraph-element-view></labs-tailwind-structural-element-view-v2>';
  return `<${tag}>${lines.replace(/^\S+ +(.*)\n?/gm, item)}</${tag}>\n`;
}

const reasoningHtml = (state, text) =>
  `<thinking-chain-view><div class="thinking-chain thinking-chain--${state}"><div role="heading">Thoughts</div>${icon('expand_more')}${text}</div></thinking-chain-view>`;

/** A small renderer of its own, so that the page does not share the driver's reading of Markdown. */
function htmlOf(markdown) {
  return safe(markdown)
    .replace(/\*\*(.+?)\*\*/g, '<b>$1</b>')
    .replace(/`(.+?)`/g, '<code>$1</code>')
    .replace(/^## (.*)/gm, '<div class="paragraph" role="heading" aria-level="2">$1</div>')
    .replace(/(^[*-] +.*\n?)+/gm, (items) => listHtml('ul', items))
    .replace(/(^\d+\. +.*\n?)+/gm, (items) => listHtml('ol', items))
    .split('\n\n')
    .map((block) => (/^<(div|ul|ol)/.test(block) ? block : `<p>${block}</p>`))
    .join('');
}

function answerHtml({ frame, citations, ended }, unfolded) {
  const marker = (number) => {
    if (!unfolded && number > (options.foldAfter ?? 99))
      return `<button class="${named('citation-marker')} more">${icon('more_horiz')}</button>`;
    const { source, passage } = citations[number - 1];
    return `<button class="${named('citation-marker')}" data-source="${safe(source)}" data-passage="${safe(passage ?? '')}"><span
      aria-label="${number}: ${safe(source)}">${number}</span><span class="cdk-visually-hidden">${words.details}</span></button>`;
  };
  const marks = (mark, numbers) =>
    citations.length > 0 ? numbers.split(', ').map(Number).map(marker).join('') : mark;
  const thinking = { html: frame ? reasoningHtml('in-progress', safe(frame.text)) : '' };
  const { html: body, finished } =
    !frame || frame.reasoning
      ? (options.waiting ?? thinking)
      : {
          html: reasoningHtml('collapsed', '') + htmlOf(drawn(frame.text)).replace(/\[(\d[\d, ]*)\]/g, marks),
          finished: frame.final || (ended && options.barWhenCut),
        };
  const buttons = words.controls.map((label) => `<button>${label}</button>`).join('');
  const bar = finished
    ? `<div class="${named('message-actions')}"><nb-button>${buttons}</nb-button></div>`
    : '';
  if (options.toolbarInText) return `<div class="message-content">${body}${bar}</div>`;
  return `<div class="${named('message-text-content')}">${body}</div>${bar}`;
}

const SLOT = 400;
const mounted = new Map();
let length = 0;

/** Virtualised: only exchanges near the screen are mounted, and their order in the DOM means nothing. */
function drawChat() {
  const [chat, slots] = [$('#chat'), $('#slots')];
  const exchanges = [
    ...history.filter(({ question }) => !live.some((own) => own.question === question)),
    ...live,
  ];
  setHtml($('#send'), icon(isAnswering() ? 'stop' : 'arrow_upward'));
  slots.style.height = `${exchanges.length * SLOT}px`;
  if (exchanges.length !== length && !options.staysAtTop) chat.scrollTop = chat.scrollHeight;
  length = exchanges.length;
  for (const [place, exchange] of exchanges.entries()) {
    const top = place * SLOT;
    const key = live.includes(exchange) ? exchange : place;
    let pair = mounted.get(key);
    if (top + 2 * SLOT < chat.scrollTop || top > chat.scrollTop + chat.clientHeight + SLOT) {
      pair?.remove();
      mounted.delete(key);
      continue;
    }
    if (!pair) {
      pair = document.createElement('div');
      pair.className = named('chat-message-pair');
      pair.innerHTML = `<div class="${named('from-user-container')}"><p class="message-text-content">${safe(exchange.question)}</p></div>
        <div class="${named('to-user-container')}"></div>`;
      slots.insertBefore(pair, slots.children[place % 2] ?? null);
      mounted.set(key, pair);
    }
    pair.style.top = `${top}px`;
    setHtml(pair.lastElementChild, answerHtml(exchange, pair.unfolded));
    if (exchange.frame?.final && live.includes(exchange)) window.finishedAt ??= Date.now();
  }
}

let tooltipTimer;
document.onmouseover = ({ target }) => {
  const { source, passage } = target.closest('[data-source]')?.dataset ?? {};
  if (options.noTooltips || !$('#tooltip')) return;
  const html =
    source &&
    `<div class="citation-tooltip-header">${safe(source)}</div><div class="citation-tooltip-content">${safe(passage)}</div>`;
  clearTimeout(tooltipTimer);
  // It opens and closes late, so the last marker's passage lingers.
  tooltipTimer = setTimeout(() => setHtml($('#tooltip'), html ?? ''), 60);
};
document.onclick = ({ target }) => {
  const passage = target.closest('[data-source]')?.dataset.passage;
  if (passage)
    setTimeout(
      () => setHtml($('#viewer'), `Before. <span class="highlighted">${safe(passage)}</span> After.`),
      60,
    );
  if (!target.closest('.more')) return;
  for (const pair of mounted.values()) pair.unfolded ||= pair.contains(target);
  drawChat();
};

let loaded = false;
function drawNotebook() {
  if (!notebook) return setHtml($('#rows'), options.noSpinner ? '' : '<mat-spinner>◌</mat-spinner>');
  if (!loaded) {
    $('header input').value = notebook.title;
    $('.cover-title').textContent = notebook.title;
    loadHistory();
    if (notebook.sources.length === 0) openDialog();
  }
  loaded = true;
  drawSources();
  drawChat();
}

if (notebookId) {
  drawShell();
  drawNotebook();
  setInterval(drawNotebook, 40);
  // The network never goes idle.
  const keepFresh = () => refresh().finally(() => setTimeout(keepFresh, 450));
  keepFresh();
} else {
  drawHome(!options.listView);
}

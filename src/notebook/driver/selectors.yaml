# All that the driver assumes about NotebookLM's page. To change a list, put it under the same keys in a file of
# your own, and name that file in the setting `notebook.selectors`.
#
# `calls`, `positions` and `codes` match replies recorded from the real service, except where marked as reported.
# A selector marked "captured" has met a saved copy of the real page, of that month. Other exact selectors come from
# other open drivers' reports, except where marked as guessed. Broad selectors and the Simplified Chinese wording are
# all guessed.

hosts:
  app: [notebooklm.google.com, notebook.google.com]
  sign_in: [accounts.google.com]

# The page's own calls, by rpc id or by the end of the path. An empty list leaves that work to the page alone.
calls:
  list: [wXbhsf]
  notebook: [rLM1Ne]
  add: [izAoDd, o4cbdc]
  answer: [GenerateFreeFormStreamed]
  history: [khqZz]

# Replies are nested lists. [0, 4] is the fifth item of the first item.
positions:
  # In a reply's payload.
  notebooks: [0]
  notebook: [0]
  added_source: [0, 0]
  # In a notebook.
  notebook_title: [0]
  notebook_sources: [1]
  notebook_id: [2]
  # In a source.
  source_id: [0, 0]
  source_title: [1]
  source_state: [3, 1]
  # In the arguments of the request that asks.
  question: [1]
  # In a frame of its reply.
  frame_text: [0, 0]
  frame_citations: [0, 4, 3]
  frame_kind: [0, 4, 4]
  frame_is_final: [4]
  # In the history's payload, newest first.
  turns: [0]
  # In a turn. An answer is laid out as a frame is.
  turn_role: [2]
  turn_question: [3]
  turn_answer: [4]
  # In a citation.
  citation_passage: [1, 4]
  citation_source_id: [1, 5, 0, 0, 0]

codes:
  # At frame_kind.
  answer: [1]
  reasoning: [2]
  # At turn_role.
  asked: [1]
  answered: [2]
  # At source_state.
  source_ready: [2]
  source_processing: [1, 5] # reported
  source_failed: [3] # reported
  # A refusal's status. 3 was recorded, 8 is reported, and the others are gRPC's and HTTP's usual ones.
  too_long: [3]
  quota: [8]
  no_access: [5, 7, 403, 404]
  signed_out: [16, 401]
  unavailable: [4, 13, 14, 429, 500, 502, 503, 504]

# Selectors are tried in order, exact before broad. `text` is the whole text of the element or of one within it.
elements:
  loading: # guessed
    exact:
      [mat-spinner, mat-progress-spinner, '[role="progressbar"]', '[aria-busy="true"]', '[class*="skeleton"]']
  banner: # guessed
    exact: ['[role="alert"], mat-snack-bar-container, .quota-disabled-message']

  notebook_tile: # captured 2026-02. The featured ones are Google's
    exact: ['[id^="project-"][id$="-title"]:not(.featured-projects-container *, .featured-project-card *)']
  more_notebooks: # guessed
    exact: [{ css: .my-projects-container button, text: See more }]
  grid_view: # captured 2026-02
    exact: [{ css: button, text: grid_view }]

  title:
    exact:
      - input.title-input
      - h2.cover-title # captured 2026-10
    broad: ['input[class*="title"]']
  sources_panel:
    exact: [section.source-panel, '[data-testid="sources-panel"]']
    broad: ['[aria-label*="Sources"]', '[aria-label*="來源"]', '[aria-label*="来源"]', '[class*="sources"]']
  source:
    exact: [".single-source-container:not(.notes-category-panel *)"]
    broad: ['[class*="single-source"]:not(.notes-category-panel *)']
  source_title:
    exact: [.source-title]
    broad: ['[class*="title"]']
  source_failed:
    exact: [.single-source-error-container]
  source_count: # captured 2026-10
    exact: [.cover-subtitle-source-count]

  add_source:
    exact:
      - nb-button.add-source-button button
      - button.add-source-button
      - 'button[aria-label="Add source"]'
      - 'button[aria-label="新增來源"]'
      - 'button[aria-label="添加来源"]'
    broad: ['button[class*="add-source"]', '[class*="add-source-button"] button']
  dialog: # the one that adds a source
    exact: ["mat-dialog-container:has(add-sources-dialog)"]
    broad: ['[role="dialog"]:has([class*="drop-zone"], .urls-input-container, .copied-text-input-textarea)']
  any_dialog:
    exact: [mat-dialog-container]
  choose_url:
    exact: [{ css: button, text: link_2 }, { css: button, text: link }]
    broad: [{ css: button, text: Websites }, { css: button, text: 網站 }, { css: button, text: 网站 }]
  choose_text:
    exact: [{ css: button, text: content_paste }]
    broad:
      [
        { css: button, text: Copied text },
        { css: button, text: 複製的文字 },
        { css: button, text: 复制的文字 },
      ]
  choose_file:
    exact: [{ css: button, text: Upload files }, { css: button, text: upload }] # the icon is guessed
    broad: [{ css: button, text: 上傳檔案 }, { css: button, text: 上传文件 }]
  url_box:
    exact: ['textarea[aria-label="Enter URLs"]', .urls-input-container textarea]
    broad: [textarea]
  text_box:
    exact: [.copied-text-input-textarea]
    broad: [textarea]
  insert:
    exact: [{ css: button, text: Insert }, { css: button, text: 插入 }]
    broad: [button.mat-primary]

  question_box:
    exact: [textarea.query-box-input]
    broad: ['textarea[class*="query"]']
  send:
    exact: [nb-icon-button.submit-button button, button.submit-button, button.actions-enter-button]
    broad: [{ css: button, text: arrow_upward }, { css: button, text: arrow_forward }]
  stop: # what the send button is while an answer streams
    exact:
      ['.submit-button[fonticonname="stop"]', { css: .submit-button, text: stop }, chat-panel .stop-button]
    broad: [{ css: form button, text: stop }]
  exchange: # captured 2026-10
    exact: [.chat-message-pair]
    broad: ['[class*="message-pair"]']
  question: # captured 2026-10
    exact: [.from-user-container]
    broad: ['[class*="from-user"]']
  answer: # captured 2026-10
    exact: [.to-user-container]
    broad: ['[class*="to-user"]']
  answer_text: # captured 2026-10
    exact: [.message-text-content]
    broad: ['[class*="message-text"]', '[class*="message-content"]', mat-card-content]
  reasoning: # it stays, folded, above a finished answer
    exact: [thinking-chain-view]
  thinking:
    exact:
      - .thinking-chain--in-progress, .thinking-chain__title.is-loading, .thinking-animation
      - div.thinking-message
      # A heading of the answer itself has the class `paragraph`.
      - 'div[role="heading"]:not(.paragraph, thinking-chain-view *)'
    broad: ['[class*="thinking"]:not(thinking-chain-view, thinking-chain-view *)']
  finished: # captured 2026-10
    exact: [.message-actions]
    broad: ['[class*="message-actions"]', mat-card-actions]

  citation: # captured 2026-10
    exact: [button.citation-marker]
    broad: ['button[class*="citation"]', 'button:has([aria-label*=": "])']
  more_citations: # captured 2026-10
    exact: [{ css: button, text: more_horiz }]
  tooltip_source:
    exact: [.citation-tooltip-header]
    broad: ['[class*="tooltip-header"]']
  tooltip_passage:
    exact: [.citation-tooltip-content, .citation-tooltip-text]
    broad: ['[class*="tooltip-content"]']
  highlight:
    exact: [.highlighted]

# Words that betray a wrong node. Case is ignored.
labels:
  controls:
    [
      Jump to the bottom,
      Click to open citation details,
      Good response,
      Needs improvement,
      跳到最底部,
      按一下即可開啟引用內容詳細資料,
      答得好,
      有待加強,
      跳到底部,
      跳转到底部,
      点击即可打开引用详情,
      回答得很好,
      有待改进,
      有待加强,
      more_horiz,
      more_vert,
      content_copy,
      copy_all,
      expand_more,
      thumb_up,
      thumb_down,
      keep_pin,
    ]
  features:
    [
      Audio Overview,
      Video Overview,
      study guide,
      flashcard,
      infographic,
      mind map,
      slides,
      slide deck,
      quiz,
      podcast,
      語音摘要,
      影片摘要,
      研讀指南,
      學習卡,
      資訊圖表,
      心智圖,
      簡報,
      測驗,
      音频概览,
      视频概览,
      学习指南,
      闪卡,
      学习卡,
      信息图,
      思维导图,
      演示文稿,
      幻灯片,
      测验,
      播客,
    ]

# Regular expressions. Case is ignored. Mostly guessed.
phrases:
  progress: ["^(thoughts?|thinking|loading|思考中|思考過程|思考过程|載入中|正在加载)$", '^.{0,80}(…|\.\.\.)$']
  quota:
    - "^you('ve|’ve| have) reached (your|the) daily (chat |query |question )?limits?( of \\d+ \\w+)?([.,!]|$)"
    - "^daily (chat |query |question )?limit reached([.,!]|$)"
    - "^[你您]?已[達达]到?(每日|今日)(對話|对话|聊天|提問|提问)?(次數|次数)?(上限|限[額额])([。，！]|$)"
  could_not_answer:
    - "^the system (could not|was unable to) (respond|answer)([.!]( please)? try again( later)?)?[.!]?$"
    - "^系[統统][無无]法回[答應应覆复]([。，][請请](稍[後后])?(再試一次|再試|重试|再试))?。?$"
  no_access:
    [
      "you need access",
      "request access",
      "notebook not found",
      "要求存取權",
      "找不到筆記本",
      "申请访问权限",
      "找不到笔记本",
    ]
  no_sources: ["saved sources will appear here", "儲存的來源會顯示在這裡", "保存的来源[将会]显示在"]
  no_notebooks: ["create your first notebook", "建立第一個筆記本", "创建您?的?第一个笔记本"]

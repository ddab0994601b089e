import { type Cue, cue, opening } from './cue.ts';
import { ENGLISH_VERB, PORTUGUESE_STEM } from './verbs.ts';

// After one of these words, a verb is a noun or belongs to a lesser clause.
const AFTER_SUBJECT =
  '(?<=\\w )(?<!\\b(?:the|an?|of|for|to|on|in|with|all|and|that|which|some|o|os|as|uma?|de|d[oa]s?|n[oa]s?|pra|para|por|que|q|e|com) )';

/**
 * Weak signs that hold for requests with no telling word: the form of the sentence and its subject. A plain statement
 * about software is nearly always a complaint, and a bare order or a bare noun is nearly always work to do.
 */
export const FORM_CUES: Cue[] = [
  cue(
    'states what happens',
    { fault: 1.8 },
    {
      en: `${AFTER_SUBJECT}(?:is|are|was|were|has|got|went|came|seems?|looks?|becomes?|became|stopped|${ENGLISH_VERB}(?:e?s|e?d)(?= )),
      (?<=[a-z]{3}s )${ENGLISH_VERB}, seeing, getting, i (?:get|see), (?<=\\w )(?<!\\b(?:the|of|for|to|on|in|with|all|and) )[a-z]{2,15}[^s\\W]s (?:off|out|up|back|the|an?|my|me|all|every|it)`,
      pt: `(?:ta|tao|esta|estao|fica|ficou|vem|veio|sai|saiu|aparece|continua), ${AFTER_SUBJECT}${PORTUGUESE_STEM}(?:[aei]m?|ou|eu|iu|aram)(?<!para|da|das|sai?da)(?= ),
      (?<=\\w )[a-z]{2,20}(?:ando|endo|indo|ou|aram)(?<!quando), ^(?:o|a|os|as|meu|minha) \\w+ (?:\\w+ ){0,3}(?:nao|n|so)`,
      zh: '(?<![哪谁][^,。]{0,8})了(?:$|[,。 ]), 会, 變成, 变成, 显示成, 还是(?=.{0,5}$), 总是, 老是, 都是, 被, 是~的$, 提示',
    },
  ),
  cue(
    'contrasts it with what should happen',
    { fault: 0.8 },
    {
      en: 'but, although, despite, shouldnt, still, always, anymore, only, just, too, again, since, no, not, nothing, dont, cant',
      pt: 'mas, porem, nao, nem, ainda, sempre, so, sem, nada, tambem, tbm, desde, no lugar',
      zh: '但, 不, 没, 沒, 明明, 居然, 竟然, 只, 也, 还, 就',
    },
  ),
  cue(
    'names a trigger',
    { fault: 0.3 },
    {
      en: 'when, whenever, after, if, while, clicking, on (?:ios|android|safari|firefox|chrome|windows|mac|mobile)',
      pt: 'quando, depois, ao \\w+r, se, clic*, no (?:celular|iphone|safari|android)',
      zh: '之?[后後], 的时候, 时, 点击?, 一~就',
    },
  ),
  cue(
    'happens only some of the time',
    { elusive: 1 },
    {
      en: `some (?:\\w+s|people|ppl), a (?:few|handful|couple|small|fraction), certain, (?:each|every|most|next) (?:run|night|other|third|morning), (?:a|per) (?:day|week|month|million|thousand),
      not (?:always|every*), roughly, maybe, or so, here and there, \\d+(?:\\.\\d+)?(?=% of), differ(?:s|ent|ently)?, var(?:y|ies), depending, unpredictab*, odd times, rare, by itself, on its own, between runs, out of (?:\\d+|ten|twelve|\\w+ (?:nodes|pods|servers)), only in \\w+-\\w+, daily, back again, on purpose, on retry, reruns?, usually, one of (?:the|our)`,
      pt: 'algu(?:ns|mas), uns, pouc[oa]s, certos, cada (?:vez|execucao|um), a cada, por (?:dia|semana), todo dia, diferentes?, varia, sozinh[oa]s?, uma hora, de novo passa, madrugada, parte d[oa]s',
      zh: '个别, 少数, 少量, 部分, 有的, 有些, 某些, 分之, 每隔, 每天, 每次~不, 隔三差五, 经常, 一会, 不固定, 不一样, 大概, 半夜, 凌晨, 自己~(?:好|恢复)',
    },
  ),
  cue(
    'builds up over time',
    { elusive: 1 },
    {
      en: 'piles? up, builds? up, accumulat*, climb*, creep*, grow(?:s|ing), slowly, gradually, eventually, over time, overnight, a while, until, hours?, days, weeks, backlog, lag(?:s|ging)?, falls behind, \\d+ ?gb',
      pt: 'acumul*, cresc*, aos poucos, um tempo, horas rodando, dias, semanas, ate (?:cair|derrubar|travar|estourar), dobrou',
      zh: '一直涨, 只增, 不释放, 逐渐, 慢慢, 越来越, 久了, 一晚, [两三几]天, 翻倍, 堵, 拖垮',
    },
  ),
  cue(
    'involves several actors at once',
    { elusive: 1 },
    {
      en: '(?:two|2|both|several|multiple|many|lots of) (?:\\w+ )?(?:users|people|ppl|requests|clients|tabs|jobs|workers|processes|devices), each others?, together, flash sale, black friday, spikes?, rush, per second, [qr]ps, busy, (?:the|in) (?:\\w+ )?order, overwrit*',
      pt: '(?:dois|duas|2|varios|varias|muitas) (?:pessoas|usuarios|requisicoes|workers|jobs|abas|processos), juntos?, ordem, promocao, movimento, por segundo',
      zh: '两[个台]~(?:人|用户|请求|机器|线程|实例), 多[个台]~(?:用户|请求|机器|实例), 一起, 顺序, 大促, 秒杀, qps, 量一?[上大], 大量',
    },
  ),
  cue(
    'has resisted a search',
    { elusive: 1 },
    {
      en: 'never (?:seen|locally|happens), (?:looks?|seems?) (?:fine|normal|healthy), no trace, got nowhere, bisect*, been (?:at|on|staring|chasing|debugging), nobody, no one, we cant, hard to, stumped, ruled out, logs?',
      pt: 'nao (?:achei|achamos|acho|encontr*), sem explicacao, nunca aconteceu, ja (?:tentei|voltou|olhei|revis*), logs?, relatam',
      zh: '头绪, 看不出, 测不出, 查不, 摸不着, 没发现, 重现不, 日志, 反馈, 好好的',
    },
  ),
  cue(
    'finds that copies disagree',
    { fault: 1.5, elusive: 1 },
    {
      en: 'disagree*, (?:dont|do not|never) (?:agree|reconcile), out of whack, half \\w+ed, (?:old|stale) (?:data|reads|values)',
      pt: '(?:nao|nunca) bate*, dados? (?:velh|antig)*',
      zh: '对账, 旧数据, 脏读',
    },
  ),
  cue(
    'is about running systems',
    { elusive: 0.5, design: 0.4 },
    {
      en: `pods?, nodes, workers?, consumers?, queues?, threads?, goroutines?, locks?, mutex, latency, throughput, traffic, gc, heap, cpu, memory, connections, sockets?, kafka, redis, k8s, kubernetes,
      services, regions?, tenants?, load balancer, shards?, transactions?, cache, instances`,
      pt: 'filas?, conexoes, latencia, trafego, memoria, ram, servicos?, instancias?, servidor, transac*',
      zh: '线程, 队列, 连接, 延迟, 流量, 内存, 进程, 节点, 机器, 服务, 缓存, 事务, 锁, 句柄',
    },
  ),
  cue(
    'is about one screen or value',
    { elusive: -0.5, design: -0.4, build: 0.4, fault: 0.4 },
    {
      en: `buttons?, pages?, forms?, modal, dropdown, menu, navbar, sidebar, header, footer, tooltip, input, field, column, icon, link, label, text, image, list, table, tab, screen, dialog, chart,
      date, csv, pdf, flag, line \\d+, function, method, variable, route, query, search, filter`,
      pt: 'botao, pagina, tela, formulario, campo, coluna, lista*, tabela, imagem, texto, data, grafico, linha \\d+, funcao, rota, busca, filtro, relatorio',
      zh: '按[钮鈕], [页頁], 表[单格], 框, 菜单, 字段, 列表, 图[片表标], 日期, 文件, 函数, 方法, 接口, 搜索, [样樣]式',
    },
  ),
  cue(
    'is about the system as a whole',
    { design: 1.2 },
    {
      en: `whole, overall, entire, platform, (?:our|what|which|tech) stack, codebase, structure, layout for, pattern, abstraction, blueprint, direction, foundation, ownership, domains?, layer, greenfield, from scratch,
      new (?:product|project|system), legacy, outgrow*, survive, hold up, (?:all|each) (?:our |the )?services?, million, billion, \\d+[km] (?:users|people|customers|events), teams, pipeline, system`,
      pt: 'geral, plataforma, stack, estrutura, padrao, dominios?, camada, do zero, projeto (?:novo|grande), legado, aguent*, sistema, milh[ao]*, mil usuarios, volume, solucao',
      zh: '未来, 整体, 平台, 中台, 技术栈, 结构, 模式, 抽象, 路线, 哪一?层, 从零, 新项目, 老系统, 系统, 扛, 规模, 千万, 百万, 亿, 模块',
    },
  ),
  cue(
    'asks for judgement',
    { design: 1.4 },
    {
      en: `^should, ^do we need, would (?:you|it|we), youd, opinion, advice, suggest(?:ions?)?, critique, think (?:through|about), help me think, a mistake, a fit, sane, sensible, ideal, cleanest, the right, best, better, alternatives, ways to,
      where (?:do we|to) (?:start|begin), belongs?, outline, map out, lay out, come up with, too much for`,
      pt: '\\w{3,20}(?:aria|eria|iria)m?, opiniao, sugest*, suger*, recomend*, o que acha, (?:boa|ma) ideia, ideal, melhor, alternativas, exagero, demais, por onde, qual \\w+ usar, caminho, pensar',
      zh: '建议, 推荐, 合适, 合理, 比较好, 什么好, 隐患, 评审, 做法, 应该(?:放|用|怎), 该怎么, 你觉得, 梳理',
    },
  ),
  cue('names alternatives', { design: 1.2 }, { en: 'or(?! so)', pt: 'ou, x' }),
  cue(
    'sets one way against another',
    { design: 2.6 },
    { zh: '(?<=...)[还還]是(?=..)(?!不|没|会|有|能|在|显示|报|旧|原来|英文|一样|空)' },
  ),
  cue(
    'asks how',
    { design: 1.4 },
    { en: 'how (?:to|do we|can we|do (?!i)\\w+ \\w+)', pt: 'como (?:\\w+ )?\\w+r', zh: '怎么(?!回事|办|不|没), 如何' },
  ),
  cue(
    'is a question',
    { other: 1, design: 0.5, build: -0.3 },
    {
      en: '^(?:what*|which|who|where|when (?:was|did)|how|is|are|does|did|do (?:we|you|i)|any)',
      pt: '^(?:qual|quais|quem|onde|como|quant[oa]s|o ?que|oq|que|tem|cade)',
      zh: '[吗嗎呢], 什么, 啥, 哪, 谁, 多少, 怎么, \\?$',
    },
  ),
  opening(
    'asks only to look',
    { other: 2.3 },
    {
      en: 'show me, list (?:the|all), find (?:all|every*|where|usages|references|callers|the (?:file|place)), read, look, open the, count, give me an? (?:overview|summary|tour)',
      pt: 'mostra onde, lista (?:os|as), (?:da uma )?olha*, procur*, le',
      zh: '看看$, 看一?下$, 列出, 列一下, 找一?下, 找出, 读一?下',
    },
  ),
  opening(
    'gives an order',
    { build: 1.3 },
    {
      en: '[a-z]{2,20}(?<!s|ing|ed|why|how|what|when|where|and|but|for|since|after|in|on|of) (?:an?|the|this|these|that|those|all|some|every|it|up|out|me|them)',
      pt: '[a-z]{3,20}(?:ar|er|ir), [a-z]{3,20}[ae] (?:uma?|uns|o|a|os|as|ess[ea]s?|isso)',
      zh: '来[个一], 给, 用, 照着, 按照, 适配, 拆, 转',
    },
  ),
  opening(
    'starts with a verb',
    { build: 2.2 },
    {
      en: `${ENGLISH_VERB}(?= )(?! (?:is|are|was|isnt|doesnt|does|not|wont|again|button|link|page|\\w+(?<!s)s (?:the|a|an|me|with|on|at|when)))`,
      pt: `${PORTUGUESE_STEM}[aei]r?(?<!aparece|fica|continua|da|sai|para|vai)(?= )`,
      zh: `(?:帮我|幫我)?(?:做|弄|调用?|接|爬|统计|计算|校验|限制|禁止|允许|记录|展示|隐藏|压缩|缓存|合并|完善|引入|配置|设置), 导[出入](?![的后时])`,
    },
  ),
  cue(
    'asks for an action',
    { build: 1.4 },
    {
      en: '(?:can|could|would) (?:you|u|we)(?! (?:look|take|check|see|tell|explain|read|help)), please, pls, plz, i (?:want|need), we (?:want|need), lets, gimme, get rid of, a bit (?:more|less)',
      pt: 'pode (?:fazer|criar|\\w+r), da pra, tem como, quero, preciso, por favor, pfv?, me (?:ve|faz|da), tem que (?:conseguir|ter|ser), um pouco (?:maior|menor|mais)',
      zh: `[帮幫]我(?!看), 给我, 再~一?点, [删去]了吧?$, 删掉, 自动, 高亮, 通知, 提醒, 用例, [加建抛弹发写做]一?[个条封], 设[为成], 拆成, 就发, 显示在, 导出成, 按~(?:排序|筛选|分组|统计), 展示, 显示(?![不成为的错]), 校验, 置灰, 就(?:返回|提示|跳过), 调到, 生成(?!的), 默认`,
    },
  ),
  cue(
    'is conversation',
    { other: 2.4 },
    {
      en: `^(?:thanks?|thank you|thx|ty|ok(?:ay)?|yes|yeah|yep|no|nope|sure|cool|nice|great|perfect|hi|hello|hey|good (?:morning|evening|night)|lol|hm+|wait|never ?mind|sorry|bye)(?:\\W+\\w+){0,4}(?=\\W?$),
      (?:try|do it|say that) again, go (?:on|ahead)(?=\\W?$), keep going, (?:did|do) you (?:just|mean|think|change), (?:first|second|third|last|other) one(?=\\W?$), (?:take|have) a look(?=\\W?$), have a question, thats (?:all|it), hear me, (?:you|u) there, see you, nice work, good job, (?:book|movie|song|dinner|weather)(?=\\W?$)`,
      pt: `^(?:oi|ola|opa|bom dia|boa (?:tarde|noite)|obrigad[oa]|valeu|vlw|blz|beleza|show|sim|isso|certo|entendi|perfeito|k{3}k*)(?:\\W+\\w+){0,3}(?=\\W?$), tenta de novo, continu(?:a|e|ar)(?=\\W?$), uma (?:duvida|pergunta)(?=\\W?$), por hoje, tudo bem, ate (?:mais|amanha), o outro(?=\\W?$), (?:filme|livro)(?=\\W?$)`,
      zh: `^(?:你好|您好|谢|多谢|好的|好了|嗯|行|对|可以了|收到|明白|哈哈|早|再见|继续|等等|稍等).{0,5}$, 有个问题$, 先这样, 小说, 电影, 不是这个`,
    },
  ),
  cue(
    'asks about what exists',
    { other: 2 },
    {
      en: `^(?:is|are) there, ^do we (?:use|have|still), ^(?:when|why) (?:was|were|did (?:they|we|you)), ^why (?:is there an?|do we), ^how (?:does|many|much|long|often|do i run), ^does (?:this|it|the), ^is (?:this|it|that) \\w+, anywhere, used for, what (?:calls|uses|happens), ^how (?:is|are|big|old), ^(?:are|am) (?:we|you|i), ^which (?:port|branch|file|test|version|function)s?`,
      pt: `algum lugar, ^tem \\w+, ^quant[oa]s, ^qual (?:e )?(?:a |o )?(?:versao|arquivo|comando), ^como (?:roda|rodo|instal*), ^quando foi, a gente (?:usa|tem), ^em (?:qual|que), ^o que (?:mudou|tem), ^onde (?:\\w+ )?(?:ficam|estao|e)`,
      zh: `用的(?:什么|啥|哪), 哪些, 有没有(?!必要), [有用]~吗, 多少, 几个~\\?, 干[嘛啥], 作用, 原理, 是哪[个里], 哪[里儿]~(?:用到|使用|调用|引用|定义), 是谁, 放在哪`,
    },
  ),
  cue(
    'says where a thing goes',
    { build: 0.5 },
    {
      en: 'for (?:the|each|every|all|\\w+s), (?:to|on) the ~ (?:page|screen|list|form), should, before \\w+ing, automatically, so (?:that|we|i|users), into',
      pt: 'pr[ao]s?, para, antes de, automatic*, tem que, deve',
      zh: '一下, [来弹加建做写发]个, 支持, 要能, 自动, [拆转抽换改]成, 加上, 批量, 前先',
    },
  ),
];

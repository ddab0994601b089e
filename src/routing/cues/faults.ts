import { type Cue, cue, opening, pasted } from './cue.ts';

/** Signs that something is broken, and that its cause will be hard to find. */
export const FAULT_CUES: Cue[] = [
  pasted('holds an error or a stack trace', { fault: 3.5 }, [
    /[a-z](?:error|exception|warning)\b ?(?::|at\b|in\b|when\b|$)/,
    /\btraceback \(most recent|^ ?at \S{1,200} ?\(.{0,200}:\d+|\bpanicked at\b|\bcore dumped\b/,
    /\b(?:error|warning|fatal|panic|err)(?:\[\w+\]| [a-z]{1,3}\d+)?[:!]/,
    /\be(?:noent|acces|addrinuse|connrefused|connreset|perm|resolve|timedout)\b|\bexit(?:ed with)? (?:code|status) [1-9]/,
    /\bis not (?:a function|defined|iterable|assignable|callable)\b|\b(?:undefined|unresolved) (?:reference|symbol|method)\b/,
    /\bcannot (?:find|read|resolve|import)\b|\b(?:command not found|permission denied|no such file|unexpected token)\b/,
  ]),
  pasted('is laid out as a bug report', { fault: 3.5 }, [
    /\b(?:steps|code|how) to reproduce\b|\b(?:expected|actual|current) (?:behaviou?r|results?|outcome|output)\b/,
    /\bdescribe the bug\b|\bwhat did you expect\b|\bbug (?:summary|report)\b|\bpassos para reproduzir\b|复现步骤|预期结果|实际结果/,
  ]),
  opening(
    'asks for a fix',
    { fault: 4 },
    {
      en: 'fix, hotfix, debug, repair, troubleshoot, diagnose, resolve, bug, bugfix',
      pt: 'corri[gj]*, consert*, arrum[ae]r?, resolv[ae]r?, depur*, debug*',
      zh: '修复, 修一?下, 修修, 修个, 排查, 解决, 调试, 定位',
    },
  ),
  cue(
    'names a failure',
    { fault: 3 },
    {
      en: `bug(?:s|gy|ged)?, broken?, breaks, busted, crash(?:es|ed|ing)?, fail(?:s|ed|ing)?, errors? out, erroring,
      throw(?:s|ing|n), threw, raises, blows? up, blew up, panics, segfault*, segmentation fault, regression, glitch*,
      dies, died, stopped working, no longer, (?:tests?|ci|build|pipeline) (?:is |are |went )?red, npe, null ?pointer*,
      stack ?overflow, infinite (?:loop|recursion|redirect), loops forever, off by (?:one|a|an|\\d+), typos?, misspel*,
      (?:sql )?injection, xss, vulnerab*, (?:white|blank) (?:screen|page), complain(?:s|ing), chokes, borked, hosed, messed up, screwed up, wonky, janky, acting up, misbehav*, blows, bombs, barfs, explodes, redirect loop, rejects valid, traceback`,
      pt: `bug(?:ad[oa]s?|ou|ando), quebr(?:ou|a|am|ad[oa]s?|ando), falh(?:ou|a|am|ando), crash*, estour*, deu (?:ruim|pau),
      (?:da|deu|dando) (?:\\w+ )?(?:erro|pau|problema), parou de, pararam de, loop infinito, tela (?:branca|em branco),
      zoad[oa], reclama(?:ndo)?, fecha sozinh[oa], pifou, capot*, explod*, bagunc*, desconfigur*`,
      zh: `报错, 報錯, 出错, 出錯, 崩溃, 崩潰, 崩了, 闪退, 飘红, 毛病, 閃退, 白屏, 挂了, 坏了, 炸了, 空指针, 越界, 死循环, 乱码, 亂碼, 抛出?异常, 失效,
      错别字, 拼错, 漏洞, (?:编译|編譯|构建|打包|启动|安装|测试)失[败敗], 崩, 跑飞, 报\\d{3}, 报~(?:error|exception), 黑屏, 红屏, 空白`,
    },
  ),
  cue(
    'says that something does not work',
    { fault: 2.6 },
    {
      en: `(?:doesnt|does not|isnt|is not|arent|are not|wont|will not|didnt|did not|never) (?!(?:\\w+ )?(?:sure|know|matter|understand|mind))\\w+,
      (?:dont|do not) (?:work|show|load|match|render|update|appear|fire|run|pass|save|line up|add up|get),
      not (?:being |getting )?\\w{2,}(?:ing|ed)(?<!thing), (?:cant|cannot|can not|unable to|couldnt) (?!(?:decide|remember|understand))\\w+,
      does nothing, nothing happens, not found, no effect`,
      pt: `(?:nao|n|nunca) (?!(?:sei|entend|precis|quer|lembr|escrev))(?:(?:esta|ta|estao|tao) \\w+|\\w{2,}(?:a|e|am|em|ou|iu|ai|igo)),
      nada acontece, sem funcionar`,
      zh: `没有?(?:反应|效果|生效|显示|更新|触发|响应), 沒有?反應, 不(?:生效|起作用|工作|显示|顯示|更新|触发|刷新|能用|好使|管用|通过|执行),
      (?<![受少免])[\\u4e00-\\u9fff]不(?:了|开|過|过|掉|出|到|上|动|起来|进|通|全|齐), 无法, 無法, 无效`,
    },
  ),
  cue(
    'describes a wrong result',
    { fault: 2.4 },
    {
      en: `wrong(?:ly)?, incorrect(?:ly)?, unexpected(?:ly)?, misleading, garbled, mangled, misaligned, overlap(?:s|ping),
      overflow(?:s|ing), cut off, truncated, clipped, backwards, reversed, inverted, swapped, upside down, flicker*,
      disappear*, vanish*, (?:is|are|goes|went) (?:missing|off|gone|blank|empty), ignore[sd], resets, skips, drops, loses,
      undefined, nan, object object, expected ~ (?:but|got), (?:should|supposed to) ~ but, supposed to, but (?:it|i get|got|returns),
      (?:shows|says|returns|prints|gives|displays|goes|points|opens|uses) ~ instead, used to work, twice, stuck, stale,
      (?:returns|gives|shows|comes back) (?:as |an? )?(?:null|none|nil|empty|zero|0|-1|false), keeps \\w+ing, weird, strange,
      even (?:when|if|though|after), still (?:shows|says|returns|appears), too (?:early|late|many), inconsisten*, mismatch*, blurry, squished, squashed, distorted, scrambled, jumbled, garbage, gibberish, flipped, mixed up, invisible, unreadable, unclickable, duplicated, doubled, incomplete, out of place, spills?, chops, two times, is late, (?:\\w+s) ~ instead of`,
      pt: `errad[oa]s?, incorret*, invertid*, trocad[oa]s?, desalinhad*, cortad[oa]s?, sobrepo*, sum(?:iu|indo|iram), some (?:da|quando|depois), desaparec(?:e|eu),
      (?:vem|vindo|volta|retorna|retornando|fica|aparece) (?:sempre )?(?:vazi[oa]|nul[ol]|nula|zerad[oa]|em branco), era pra, deveria ~ mas,
      (?:mostra|aparece|retorna|sai|vem) ~ (?:em vez|ao inves|a mais|a menos), duplicad[oa]s?, duplicando, duas vezes, estranh[oa], faltando,
      ignora(?:ndo|d[oa])?, mesmo (?:quando|depois|com), vaza, borrad*, esticad*, embaralhad*, repetid[oa]s?, incomplet*, ilegivel, invisivel, fora d[oe] lugar, ao contrario, tort[oa], em branco, esquisit*`,
      zh: `不对, 不對, 不正确, 不正常, 不准, 错了, 錯了, 算错, 写错, 反了, 错位, 错乱, 重叠, 遮挡, 挡住, 溢出, 截断, 不见了, 消失, 丢了, [少多差漏]了, 应该是,
      却, 有问题, 有問題, 返回~(?:空|null), 一直(?:转|显示|是|在), 两次, 变形, 模糊, 偏了, 歪, 乱了, 重复, 超出, 跑到, 跑偏, 没了, 怪, 是[错空旧反], 跳到了, 不全, 缺了, 多出`,
    },
  ),
  cue(
    'mentions an error',
    { fault: 2 },
    {
      en: `errors?, exceptions?, [a-z]{2,30}(?:error|exception), failures?, fix(?:ing)?, warnings?, problems?, issue with, invalid,
      40[0-5], 4(?:09|13|15|22|29), 50[0234]s?(?! ?(?:ms|px|users|lines|items|rows)), time[sd] out, timing out, timeouts`,
      pt: 'erros?, excecao, problemas?, defeito, corri[gj]*, consert*',
      zh: '错误, 錯誤, 异常, 異常, 失败, 失敗, 故障, 修复, 超时了',
    },
  ),
  cue(
    'asks why something happens',
    { fault: 1.3 },
    {
      en: 'why (?:is|are|does|do|am|did), whats wrong, what am i doing wrong, after (?:i |the |we )?(?:upgrad|updat|merg|deploy)*',
      pt: 'pq, por ?que, depois (?:que|do|da|de) (?:atualiz|deploy|merge)*',
      zh: '为什么, 为啥, 為什麼, 怎么回事, 咋回事, 升级~[后後]',
    },
  ),

  cue(
    'comes and goes',
    { fault: 2.6, elusive: 2.5 },
    {
      en: `intermittent*, flak(?:y|ey|es|iness), sporadic*, sometimes, occasional*, randomly, at random, rarely, heisenbug,
      random (?:\\d+s?|crash*|fail*|error*|logouts?|timeouts?|disconnects?|freezes?), non-?determinis*, on and off, comes and goes,
      now and (?:then|again), once in a while, every so often, from time to time, every (?:few|couple), some of the time,
      (?:1|one|once) (?:in|out of|every) (?:\\d+|ten|five|a (?:hundred|thousand)), \\d ?% of (?:the )?(?:time|requests|runs|users|calls),
      half the time, (?:once|twice) a (?:day|week|month) ~ (?:crash|die|hang|fail)*, no (?:clear |obvious )?pattern, blue moon, (?:third|quarter|half|fifth|tenth) of (?:the )?(?:time|runs|requests), (?:once|twice|\\w+ times) (?:a|per|every) (?:hour|day|night|week|month|\\d+), (?:on|by) (?:their|its) own, happened (?:only )?once, hit (?:or|and) miss, off and on, periodically, infrequent*, erratic*, timing.dependent, second (?:try|attempt), (?:recovers|clears up|fine again), every (?:\\d+|other) (?:\\w+ )?(?:hours|days|runs|requests), no rhyme, some (?:days|nights|mornings|runs)`,
      pt: `intermiten*, as vezes, de vez em quando, aleatoriamente, esporadic*, do nada, ocasional*, raramente, nem sempre,
      vez ou outra, volta e meia, tem hora que, (?:1|uma?) (?:vez )?(?:em|a) cada, sem padrao, de tempos em tempos, (?:algumas|umas|\\w+) vezes (?:por|ao|na) (?:dia|semana|mes), uma hora ~ outra, dia sim, normaliza, uma vez so, rar[oa], aleatori[oa]s? (?:no|na|em), instavel, oscila*, de repente`,
      zh: `偶尔, 偶爾, 偶发, 偶现, 有时, 有時, 时好时坏, 时不时, 间歇, 不定时, 不定期, 概率性?, 随机(?:挂|失败|出现|崩|报|断), 不稳定, 莫名, 没有?规律, 随机(?:返回|报|丢|卡|重启|超时), 隔~(?:小时|天|分钟), [\\d两三五十]次里, 隔三差五, 一会~一会, 过[后会]~(?:正常|好|恢复), 自己(?:变|好|恢复), 时有时无, 忽快忽慢, 不是每次, 不必现, 非必现, 低概率, 周期性, 抖动, 毛刺`,
    },
  ),
  cue(
    'is hard to reproduce or explain',
    { fault: 2.6, elusive: 2.5 },
    {
      en: `(?:cant|cannot|can not|couldnt|unable to|hard to|impossible to|not able to) (?:\\w+ )?repro*, (?:un|not )reproducible,
      only (?:\\w+ ){0,2}(?:in|on) (?:prod*|ci|staging|release), works (?:fine )?(?:locally|on my machine|in dev), (?:passes|fine) locally,
      (?:prod*|ci) only, goes away (?:when|if) ~ (?:print*|log*|debugger), root cause, tried (?:everything|\\w+ (?:different )?(?:fixes|things)),
      (?:nothing|no errors?) in (?:the |any )?logs?, logs (?:show|say) nothing, (?:for|spent) (?:\\w+ )?(?:days|weeks) (?:on|debugging|chasing),
      keeps coming back, pass(?:es)? (?:alone|in isolation|individually), only (?:for )?(?:some|certain) (?:users|customers|devices|nodes), no repro, (?:doesnt|wont|never) repro*, never (?:been able|managed), (?:added|adding) (?:more )?logging, (?:cant|cannot) explain, unexplained, no (?:crash log|stack ?trace|deploy|code change)s?, nothing (?:\\w+ )?changed, on purpose, (?:days|weeks) (?:now|debugging), losing my mind, out of ideas, at a loss`,
      pt: `(?:nao|n|ninguem) conseg* (?:\\w+ )?(?:reproduzir|simular), dificil de reproduzir, (?:so|apenas|somente) (?:\\w+ )?(?:em|no|na) (?:prod*|ci),
      local(?:mente)? (?:funciona|passa|roda), na minha maquina, causa raiz, tentei de tudo, nada nos? logs?, sem (?:erro|nada) nos? logs?,
      ninguem sabe, so (?:com|pra|para) alguns, nao (?:se )?reproduz*, nunca conseg*, sem (?:nenhum )?(?:deploy|rastro|stack), nada mudou, nao (?:descubro|descobri*), (?:ha|faz) \\w+ (?:dias|semanas), inexplicav*`,
      zh: `[复重復][现現]不了, (?:无法|無法|不能|很难|难以|没法)~[复重復][现現], 本地~(?:正常|没问题|好的), 只有?在~(?:线上|生产), 根因, 根本原因,
      (?:找|查)不[到出]~原因, 日志~没有?, 查了~天, 试了很多, 部分用户, 没~复现, 未能复现, 没发版, 什么都没改, [打加]了?日志, 不知道~哪来, 查了很久, 没有?头绪, 没有?堆栈`,
    },
  ),
  cue(
    'involves concurrency',
    { fault: 3, elusive: 2.5 },
    {
      en: 'race conditions?, data race, a race, racy, races, dead ?lock*, livelock*, starv(?:ation|ed|es), lock contention, split.brain, lost updates?',
      pt: 'condicao de corrida',
      zh: '死锁, 死鎖, 竞态, 竞争条件, 超卖, 脑裂, 线程不安全',
    },
  ),
  cue(
    'involves a leak or a slow decline',
    { fault: 3, elusive: 2.5 },
    {
      en: `leak(?:s|ing|ed)?, oom*, out of (?:memory|file descriptors|connections), (?:memory|heap|rss|ram) ~ (?:grow|climb|creep|balloon|increas)*,
      exhaust(?:ed|ion|s), slower and slower, (?:slower|slows down|degrades) ~ (?:over time|the longer), (?:cpu|latency|memory) (?:\\w+ )?(?:spik|pegg|jump|doubl|tripl)*,
      p9[59] ~ (?:went|jumped|doubled|spik*), perf(?:ormance)? regression, \\d+x slower, use.after.free, double free, restart* (?:it )?(?:fixes|helps), heap dump, thread dump, never (?:released|freed|collected|closed), gc pauses?, p9[59]+, (?:eats|eating|uses) more (?:and more )?(?:ram|memory), grinds to, thrash*, stampede*, thundering herd, retry storm, cascad(?:e|ing) fail*, memory (?:usage|use) ~ (?:up|high), too many (?:open files|connections)`,
      pt: `vazamento, vazando, memoria ~ (?:cresc|sub|sob|aument|estour)*, cada vez mais lent[oa], esgot*, cpu ~ 100, ate reiniciar, (?:comendo|consumindo|consumo de) (?:\\w+ )?(?:memoria|ram|cpu), p9[59]+, lentissim*, degrad*, triplicou`,
      zh: `泄[漏露], 洩漏, [内記]存~(?:涨|爆|增长|溢出|升), 越来越[慢卡], 飙, 耗尽, 打满, 占满, 雪崩, 频繁~gc, 重启~(?:就好|恢复), p9[59], 涨了~倍, full ?gc, 句柄, [内記]存~(?:高|满|吃), cpu~(?:高|满|100), 击穿`,
    },
  ),
  cue(
    'loses or corrupts data',
    { fault: 2.6, elusive: 2 },
    {
      en: `corrupt*, data loss, (?:los(?:es|ing|t)|drop(?:s|ping|ped)) (?:\\w+ )?(?:messages|events|writes|jobs|records|data|packets),
      (?:messages|events|writes|jobs|records) ~ (?:lost|dropped|missing|out of order|twice), out of sync, drift(?:s|ing|ed), diverg(?:e|es|ing),
      (?:double|twice).charg*, charged twice, (?:another|other|someone) (?:user|customer|tenant|else)s (?:data|\\w+), desync*, out of step, duplicate (?:orders|charges|payments|messages|events|jobs|emails|invoices), (?:processed|sent|delivered|executed|charged|billed) (?:twice|more than once), user bs?, wrong (?:tenant|customers|users) data`,
      pt: `corromp*, perda de dados, perd(?:e|endo) (?:\\w+ )?(?:mensage|evento|dado|registro)*, inconsistente*, divergen*, dessincroniz*, fora de ordem, de outro (?:usuario|cliente), dados de outr[oa], duplicidade, se perdem, cobrad[oa]s? (?:2x|duas vezes|em dobro), processad[oa]s? (?:2x|duas vezes)`,
      zh: `不一致, 对不上, 丢(?:失|消息|数据), 数据~(?:损坏|错乱|丢), 重复(?:消费|扣|执行|下单), 乱序, 脏数据, 串号, 别人的(?:数据|订单|信息), 重复(?:订单|发送|推送|入库), 之间丢, 不同步`,
    },
  ),
  cue(
    'hangs or slows down',
    { fault: 2.2, elusive: 1.2 },
    {
      en: `hang(?:s|ing), hung, freez(?:es|ing), stalls, unresponsive, (?:is|are|got|gets|became) (?:\\w+ )?slow(?:er)?, segfault*, disconnects, restart(?:s|ing), falls over, hang, locks? up, stall, sluggish, crawls`,
      pt: 'trav(?:a|am|ou|ando), congela*, (?:fica|ficou|esta|ta) (?:muito )?lent[oa], lentidao, cai, caindo, reiniciando',
      zh: `卡死, 卡住, 卡顿, 假死, 变慢, 很慢, 无响应, 宕机, 断开, 断连, 堆积, 积压, 特别慢, 断一次, 掉线, 阻塞, 延迟~(?:高|小时)`,
    },
  ),
  cue(
    'depends on load or timing',
    { elusive: 2 },
    {
      en: `under (?:\\w+ )?load, (?:high|heavy|peak) (?:load|traffic|concurrency|hours), concurrent*, in parallel, simultaneous*, at the same time,
      after (?:about |a few |several |\\W?\\d+ ?)(?:hours|days|weeks|h), fail ?over, rebalanc*, multi-?thread*, (?:two|multiple|several) (?:threads|workers|instances|nodes|pods|replicas), at once, same (?:second|moment|instant), overlap(?:ping)? (?:jobs|runs|requests), at (?:lunchtime|night|midnight|peak), load test*, at scale`,
      pt: `sob carga, (?:alta|muita) carga, pico, muitos (?:usuarios|acessos), concorren*, ao mesmo tempo, simultane*, em paralelo, depois de (?:algumas|alguns|umas|uns|\\d+) (?:horas|dias), (?:hora do|horario de) \\w+, mesmo (?:segundo|instante), teste de carga, de madrugada`,
      zh: `并发, 並發, 併發, 多线程, 高峰, 压测, 同时, 流量~大, [跑行]~(?:几天|几个?小时|一段时间), 每到, [单多]进程, 多实例, 多节点, 多副本, 负载`,
    },
  ),
  cue(
    'spans several parts of a system',
    { elusive: 1 },
    {
      en: '(?:between|across) ~ (?:services?|nodes|regions|systems), microservices, distributed, replicas?, cluster, upstream, downstream',
      pt: 'entre ~ servicos?, microsservicos, replicas?, distribuid[oa]',
      zh: '跨服务, 多个服务, 微服务, 分布式, 集群, 主从, 上下游',
    },
  ),
  cue(
    'needs investigating',
    { fault: 1.2, elusive: 1 },
    {
      en: 'investigat*, track down, dig into, no (?:idea|clue), (?:cant|cannot) (?:tell|figure|find out), figure out why, mysterious*, silently, for no reason',
      pt: 'investig*, nao (?:sei|faco ideia) (?:pq|por ?que|o motivo), descobr* (?:pq|por ?que|a causa), sem motivo',
      zh: '排查, 不知道为, 什么原因, 诡异',
    },
  ),
  cue(
    'happens in production',
    { elusive: 0.8 },
    { en: 'prod, production, outage, incident', pt: 'producao', zh: '线上, 生产环境, 線上' },
  ),
];

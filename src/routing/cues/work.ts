import { type Cue, cue, opening, pasted } from './cue.ts';

/** Signs of design work, of a change to make, and of neither. */
export const WORK_CUES: Cue[] = [
  pasted('is laid out as a feature request', { build: 4 }, [
    /\bfeature request\b|\bdescribe the solution\b|\bacceptance criteria\b/,
  ]),
  opening(
    'asks for a design or a plan',
    { design: 4.5 },
    {
      en: 'design, re-?design, (?:re-?)?architect, rethink, plan, propose, evaluate, compare, weigh, sketch, assess, brainstorm',
      pt: '(?:re)?desenh[ae]r?, projet(?:e|a|ar), planej*, propo(?:r|e|nha), avali[ae]r?, compar[ae]r?, repens*, model(?:e|a|ar)',
      zh: '(?:重新)?[设設][计計], 规划, 規劃, 评估, 評估, 对比, 比较一?下, 调研',
    },
  ),
  cue(
    'asks for a design document',
    { design: 5 },
    {
      en: `adr, rfc for, blueprint, technical (?:direction|vision), design (?:doc*|proposal|review), (?:migration|rollout|scaling|capacity|technical) (?:plan*|strategy|roadmap), roadmap,
      (?:dont|do not) (?:write|change) (?:any )?code, no code yet, before (?:we|i) (?:build|start|code|write), (?:a|an) (?:plan|approach|strategy) (?:for|to)`,
      pt: '(?:um|uma) (?:plano|estrategia|proposta) (?:de|pra|para), sem (?:escrever )?codigo',
      zh: '(?:技术|设计|迁移|整体|架构|改造|重构)方案, [出给做]一?个~方案, 先不要?写代码, 选型, 選型, 演进',
    },
  ),
  cue(
    'speaks of architecture',
    { design: 3.6 },
    {
      en: `architect*, system design, high.level design, monolith*, bounded contexts?, domain.driven, ddd, cqrs, event.(?:sourcing|driven), hexagonal,
      (?:service|module|domain) boundar*, boundar(?:y|ies) between, (?:de)?coupl(?:ing|ed?), separation of concerns, modulari[sz]*, shard(?:ing)?,
      multi.(?:tenan*|region), high availability, disaster recovery, scalab*, (?:data|domain) model*, (?:schema|api|database) design, micro.?frontends?, polyrepo, multi.cloud, fault.toleran*, resilien*, service mesh, eventual consistency, source of truth, tech(?:nology)? stack`,
      pt: `arquitet*, monolito, acoplament*, desacopl*, escalab*, modelagem, alta disponibilidade, separacao de responsabilidades, orientad[oa] a eventos, resilien*, tolerancia a falhas, fonte da verdade`,
      zh: `架构, 架構, 单体, 耦合, 解耦, 分库分表, 高可用, 容灾, 多活, 多租户, 领域(?:驱动|模型), 分层, 可?扩展性, (?:系统|模型|表结构)设计, 微前端, 体系, 技术栈, 服务治理, 最终一致`,
    },
  ),
  cue(
    'weighs options',
    { design: 3.8 },
    {
      en: `trade.?offs?, pros (?:and|&) cons, should (?:we|i) (?:use|go|move|switch|split|keep|adopt|migrate|pick|choose|build|store|put|merge|rewrite|stay|have),
      worth (?:it|\\w+ing), overkill, (?:our|my|the) options, (?:best|right|better|cleanest) (?:approach|way to (?:do|structure|organi[sz]e|model|handle|split|share)|pattern|fit|choice),
      which (?:\\w+ ){0,2}(?:is better|should (?:we|i)|would you|fits|makes), (?:help me|cant|need to) (?:decide|choose|pick), (?:deciding|choosing|torn) between,
      (?:does it|would it) make sense, good idea, thinking (?:about|of) \\w+ing, considering \\w+ing, build (?:or|vs) buy, (?:what are|whats) the (?:options|alternatives), (?:good|better|clean|scalable|general) (?:way to (?:organi[sz]e|structure|model|split)|shape|solution|design|structure), who should own, which (?:database|db|framework|queue|broker|stack|language|cloud|tool|library|pattern) (?:for|to|is best), arguments (?:for|against), why we should, make the case, yes or no, (?:is|are) (?:\\w+ ){1,3}(?:right|suitable|enough|justified) for, should (?:\\w+ ){1,3}(?:live|own|be (?:its|their) own|be (?:a )?separate|look like)`,
      pt: `vale a pena, pros e contras, vantagens e desvantagens, (?:qual|quais) (?:\\w+ ){0,2}melhor*, melhor (?:abordagem|forma de|jeito de|usar), faz sentido, compensa,
      (?:devo|devemos|deveriamos) (?:usar|migrar|separar|manter|adotar|ir), (?:em )?duvida entre, pensando em \\w+r, quais (?:as |sao as )?opcoes, mais (?:indicad|adequad)*, (?:que|qual) (?:banco|framework|stack|linguagem|fila|padrao|ferramenta), deveria (?:ser|ficar) (?:um|uma|n[oa]), o que precisa mudar`,
      zh: `优缺点, 優缺點, 利弊, 取舍, 权衡, 要不要, 该不该, 值不值, 值得, 有没有必要, 哪[个种個]~(?:好|合适|适合), [该选]用?哪, 怎么选, 还是~(?:好|合适), 用~还是, 是否应该, 合理吗, 哪些(?:选择|方案|选项|办法), 用哪[种个], 用什么(?:数据库|框架|存|技术|方案), 适合~吗, 你怎么看, 长什么样, 可行, 怎么保证, 如何保证, 最佳实践`,
    },
  ),
  cue(
    'asks how to shape a system',
    { design: 3.8 },
    {
      en: `how (?:should|would) (?:we|i|you), how (?:do|can|to) (?:we |i |you )?(?:best )?(?:structure|organi[sz]e|design|model|scale|split|partition|evolve|break),
      where should, \\d+x (?:the |our |more )?(?:traffic|load|users|data), scale (?:\\w+ ){0,2}to, long.term, \\d+x (?:more|as many), will ~ (?:cope|scale|hold), (?:hitting|reaching) the limits`,
      pt: `como (?:\\w+ ){0,2}(?:estrutur|organiz|model|escal|divid|separ|desenh|projet)[aei]*, longo prazo, \\d+x mais, dando (?:mais )?conta`,
      zh: `(?:怎[么样麼]|如何)~(?:设计|設計|规划|划分|拆|组织|扩展|支撑|建模), 整体~(?:怎么|如何), 撑不住, 扛不住, 翻~倍~(?:改|怎么), 改造`,
    },
  ),
  cue(
    'touches on design',
    { design: 2.1 },
    {
      en: 'strateg(?:y|ies), approach(?:es)?, vs, versus, micro.?services, restructur*, layers, layering, circular dependenc*, monorepo, scaling, proposal',
      pt: 'estrategia, abordagem, micross?ervicos, reestrutur*, camadas, escalar, proposta',
      zh: '方案, 微服务, 微服務, 策略, 思路, 拆分, 划分',
    },
  ),
  cue('offers a choice', { design: 2.1 }, { en: 'or ~ \\w+(?=\\?)', pt: 'ou ~ \\w+(?=\\?)' }),

  opening(
    'asks for something new',
    { build: 4.2 },
    {
      en: `add, implement, create, build(?! (?:is|was|fail*|broke*|breaks|error*|keeps|crash*|hangs|times)), write, generate, scaffold, introduce, integrate,
      set ?up, wire, hook up, support, allow, let (?:\\w+s|me|the \\w+|people), enable, expose, extend, develop, feat, feature, new (?:endpoint|page|command|feature|screen|option)`,
      pt: `cri(?:a|e|ar), adicion(?:a|e|ar), implement(?:a|e|ar), escrev[ae]r?, faz(?:er)?(?! (?:sentido|tempo|dias)), faca, ger(?:a|e|ar), mont(?:a|e|ar), coloc(?:a|ar), coloque, bot(?:a|e|ar),
      poe, inclu(?:i|a|ir), integr(?:a|e|ar), permit(?:e|a|ir), desenvolv[ae]r?, constru*, configur(?:a|e|ar), acrescent*, habilit*`,
      zh: '添加, 新增, 增加, 加(?!载|密后), 实现, 實現, 實作, 写, 寫, 编写, 创建, 新建, 建立, 生成(?!的), 开发(?!服务|环境), 做一?[个個], 搞一?个, 弄一?个, 接入, 对接, 集成(?!测试), 封装, 搭建?, 支持, 补, 给~[加写补], 在~(?:加|新增)一?[个上]',
    },
  ),
  opening(
    'asks for a change',
    { build: 3.4 },
    {
      en: `make(?! it (?:better|good|nice)), (?:refactor|rename|change|update|upgrade|bump|remove|delete|drop|replace|convert|port|migrate|move|extract|split|merge|rewrite|simplify|clean ?up|tidy|
      optimi[sz]e|speed up|improve|show|hide|display|send|cache|store|save|log|validate|sort|filter|set|use|switch|swap|turn|disable|put|give|limit|wrap|document|translate|format|
      encrypt|hash|parse|export|import|render|redirect|increase|reduce|lower|raise|pin|configure|deprecate|inline|center|dockeri[sz]e|automate|schedule|paginate|debounce|pick|handle|return|print|require)
      (?! (?:me|is|are|was|isnt|doesnt|does|not|wont|fails?|button|page|returns|shows|gives|crashes|throws|broke*|stopped))`,
      pt: `(?:refator|renomei|renome|mud|troc|alter|atualiz|tir|apag|migr|otimiz|melhor|simplific|limp|valid|envi|mand|deix|ajust|aument|document|separ|orden|export)(?:a|e|ar),
      (?:remov|convert|mov|escond|reescrev)(?:a|e|er), (?:substitu|extra|exib|traduz|diminu)(?:a|i|e|ir), troque, mostrar, salvar`,
      zh: '把, 将, 將, 重构, 重構, 重写, 重命名, 修改, 改, 更新一?下, 升级(?!~[后後]), 删除?掉?一?下, 删掉, 去掉, 移除, 替换, 优化, 迁移, 抽取, 提取, 调整, 让',
    },
  ),
  cue(
    'states a wish',
    { build: 2.9 },
    {
      en: `(?:would|itd|d) be (?:\\w+ )?(?:nice|great|good|useful|cool|helpful|handy), should be able to, (?:need|needs|want|would like|id like) (?:an?|some|to (?:add|have|be able|support|show|let)),
      (?:ability|option|a way) (?:to|for), support for, can we (?:have|get), as an? \\w+ i want, should (?:also |now )?(?:support|accept|allow|have), how (?:do i|to|can i) (?:add|make|create|implement|write), (?:users|people|customers|admins|they) (?:want|need|asked|would like), (?:dont|do not) (?:allow|let), we should (?:have|add|show|support)`,
      pt: `(?:preciso|precisamos|precisa) de uma?, (?:quero|queria|gostaria)(?: de)? (?:que|uma?|poder), seria (?:bom|legal|otimo), (?:deve|tem que|precisa) (?:poder|ter|aceitar|permitir), suporte (?:a|pra|para), nova (?:tela|rota|funcionalidade), (?:precisa|precisam) (?:poder|conseguir), (?:usuarios?|clientes?) (?:quer|querem|pediu|pediram)`,
      zh: `需要(?:支持|一个|加|增加), 希望, 想要, 能不能(?:加|支持), 新功能, 需求, [加写做]一?[个個], 改成, 改为, 换成, 自动(?:重试|保存|发送|生成|刷新), 用户(?:想|希望|要求), 要能, 改用, 做成`,
    },
  ),
  cue(
    'names a thing to build',
    { build: 1.1 },
    {
      en: `endpoints?, (?:script|function|component|command|hook|job|page|button|flag|regex|query|tests?) (?:to|that|for), dark mode, crud, dockerfile, pagination, feature, \\w+ (?:pls|plz), (?:empty|loading) state, \\w+ (?:support|integration|toggle|picker|widget|wrapper|helper|middleware|generator|exporter), (?:unit|e2e|integration) tests (?:for|on)`,
      pt: `tela de, rota (?:de|pra|para), (?:script|funcao|botao|testes?) (?:pra|para|que|q), funcionalidade, script de, integracao com, botao de, pagina de, endpoint, opcao (?:de|pra|para)`,
      zh: '功能, 脚本, 组件, 单元测试, 单测',
    },
  ),

  opening(
    'asks for an explanation',
    { other: 4.3 },
    {
      en: 'explain, summari[sz]e, describe(?! the bug), walk me through, tell me (?:about|what|how)',
      pt: 'expli(?:ca|que|car), resum[aei]r?, descrev*',
      zh: '解释, 解釋, 介绍, 讲讲, 讲一下, 说说, 总结',
    },
  ),
  cue(
    'asks a question that changes nothing',
    { other: 2.3 },
    {
      en: 'what (?:does|do) ~ (?:do|mean), how (?:does|do|is) ~ (?:work|handled|implemented), ^where (?:is|are|do we), ^who, ^what(?:s| is| are), ^which (?:files?|version), difference between',
      pt: 'o ?que ~ (?:faz|significa), o que e, como funciona, onde (?:fica|esta|ta), (?:pra|para) que serve, diferenca entre, ^quem',
      zh: '什么意思, 什麼意思, 是什么, 是[干做](?:什么|嘛|啥), 在哪, 是怎么~的, 有什么区别, 有啥区别',
    },
  ),
  cue(
    'is not about software',
    { other: 5 },
    {
      en: 'poem, haiku, joke, recipe for, weather (?:today|like), cover letter',
      pt: 'poema, piada, receita de bolo',
      zh: '[首写]诗, 笑话, 天气怎么样',
    },
  ),
  opening(
    'is too vague to act on',
    { other: 5 },
    {
      en: '(?:make|do|improve|change|update) (?:it|this|that|something)(?: better| again)?(?=\\W?$)',
      pt: '(?:faz|melhora|muda) (?:isso|ai)(?: ai)?(?=\\W?$)',
      zh: '(?:改|弄|优化|搞)一下$',
    },
  ),

  cue(
    'is a mechanical edit',
    { trivial: 1 },
    {
      en: `^(?:\\w+ ){0,2}renam*, bump, typos?, docstrings?, (?:a|add|the|some) comments? (?:to|on|above|explaining), jsdoc, readme, changelog, gitignore, unused, (?:re)?format (?:the|this), prettier, sort (?:the )?imports,
      (?:change|update|set|make|increase|reduce|lower|raise) ~ (?:colou?r|text|label|title|wording|copy|font|padding|margin|placeholder|year|version|default|port|timeout|icon|logo|url|bigger|smaller|bold),
      (?:remove|delete) ~ (?:console.logs?|prints?|commented*|dead code|todos?), (?:a|one) log (?:line|statement), one.liner, license header, copyright, (?:change|set|make|increase|raise|lower|reduce|bump|update|use) ~ (?:to |by )?\\d+[a-z%]{0,4}, (?:change|replace|reword) \\W\\w[^\\n]{0,40}\\W (?:to|with), license file, swap the order, (?:remove|delete|drop) (?:the|that|this) (?:\\w+ ){0,2}(?:flag|line|label|link|file|comment|log|import|banner), wording, spacing, indent*, whitespace, radius`,
      pt: `renome*, (?:troc|mud|alter|atualiz|aument|diminu)* ~ (?:cor|texto|titulo|nome|versao|fonte|icone|logo|porta|ano), (?:adicion|coloc)* (?:um )?comentarios? n[oa]*,
      nao (?:usad|utilizad)*, (?:remov|tir|apag)* ~ (?:console.logs?|prints?|comentad*), (?:troc|mud|alter|aument|diminu|reduz|sob)* ~ (?:pra|para|por) (?:\\d\\w*|\\W\\w+), nao usa, espacamento, margem, negrito, identa*`,
      zh: `重命名, 改名, 文案, 注释, 註解, 版本号, 升级~版本, 格式化一?下, (?:颜色|标题|字体|图标|端口|名字?|默认值)~[改换调], [改换]~(?:颜色|标题|字体|图标), [没未无]使?用的, 删~(?:console|打印), [调改换升设][到成为]? ?[\\d“"], 间距, 圆角, 加粗, 缩进, 没用的`,
    },
  ),
  cue(
    'touches security, money or stored data',
    { risky: 1 },
    {
      en: `auth(?:n|z|entication|ori[sz]ation)?, oauth2?, sso, saml, 2fa, mfa, jwt, passwords?, rbac, access control, (?:en|de)crypt*, pii, gdpr, injection, xss, csrf, vulnerab*,
      payments?, refunds?, billing, payouts?, stripe, migrate ~ data, data migration, backfill, lock-free, distributed (?:lock|transaction)s?, consensus, paypal, checkout (?:flow|integration), subscriptions?, api keys, permissions, at rest, totp, two.factor, revoca*`,
      pt: `autentica*, autorizacao, senhas?, controle de acesso, criptograf*, lgpd, pagamentos?, estornos?, reembolsos?, cobrancas?, migr* ~ dados, mercado pago, pagseguro, pix, boletos?, assinaturas?, permissoes, dois fatores`,
      zh: `支付, 退款, 扣款, 计费, 鉴权, 认证, 权限, 權限, 密码, 加密, 单点登录, 注入, 漏洞, 数据迁移, 分布式(?:锁|事务), 续费, 提现, 充值, 双因素`,
    },
  ),
];

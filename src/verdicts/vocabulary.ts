/**
 * The words by which addresses, labels and pages speak of signing in, signing out, giving orders and being absent.
 * Words alone are no verdict. Code in the page uses them too, so this file imports nothing.
 */

const pattern = (source: string): RegExp => new RegExp(source, 'iu');

// Signing in.

const SIGN_IN =
  '(sign|log)[ -]?(in|on)|登\\s*[录陆入]|ログイン|로그인|anmeld(en|ung)|connexion|se connecter|iniciar( sesión)?|entrar|войти|вход';

/** Anywhere in a control's label or name. */
export const SIGN_IN_WORD: RegExp = pattern(SIGN_IN);
/** A label that says nothing else. */
export const SIGN_IN_LABEL: RegExp = pattern(`^\\s*(${SIGN_IN})\\s*$`);
export const SIGN_IN_HEADING: RegExp = pattern(
  `^(please |用户|账号|帐号|会员)?((${SIGN_IN})( to .{1,40}| with .{1,30})?|welcome back)[\\s\\p{P}]*$`,
);
export const SIGN_IN_DEMAND =
  /(sign|log)(g?ed)? ?in to (continue|(view|read|see|access) this)|(login|sign[- ]in|authentication) required|请先登[录陆]|登[录陆]后(才能|方可|可)?(查看|访问|继续)/i;
/** For a path or a whole address. "Auth" and "session" also name ordinary sections, so they count only at its end. */
export const SIGN_IN_ADDRESS =
  /[/._#-]((log|sign)[-_]?(in|on)|sso|saml2?|authorize)([/._-]|$)|\/(o?auth2?|authenticate|sessions?\/new)\/?$|\/\/(auth|passport)\./i;

// Signing out.

export const SIGN_OUT_IN_ADDRESS = /^(log|sign)[-_]?(out|off)$|^(abmelden|deconnexion|cerrar[-_]?sesion)$/i;
export const SIGN_OUT_LABEL =
  /^((log|sign) ?(me )?(out|off)|退出(登录|登陆|账号|帐号)?|登出|注销|註銷|ログアウト|로그아웃|abmelden|(se )?déconne(xion|cter)|cerrar sesión|sair|выйти|выход)$/i;

// Orders.

const ORDER =
  'delete|remove|destroy|erase|discard|unsubscribe|(up|down)vote|buy|löschen|entfernen|supprimer|retirer|eliminar|borrar|excluir|elimina|удалить';
const ORDER_IN_CHINESE = '删除|刪除|移除|退订|加入|购买|清空|投票|点赞';
const ORDER_IN_JAPANESE_OR_KOREAN = '削除|삭제';

/** A link's order, and not its subject: "Delete post" and "Vote up", but neither "Trash collection" nor "How to delete a post". */
export const LINK_ORDER: RegExp = pattern(
  `^((${ORDER}|del|add|empty|clear|cancel|move to)(\\s.{0,40})?|(vote|trash)( (up|down|now|it|this.*|for .*))?|x` +
    `|(${ORDER_IN_CHINESE}|取消|添加|立即购买).{0,8}|.{0,8}(${ORDER_IN_JAPANESE_OR_KOREAN}))[.!…]?$`,
);
/** A control's order, which is a verb with at most two more words. A longer label is more likely the title of a page. */
export const CONTROL_ORDER: RegExp = pattern(
  `^(${ORDER}|purchase|pay|check ?out|place order|add to|subscribe|(un)?follow|(un|dis)?like|vote|send|submit|save|publish` +
    '|confirm|accept|agree|allow|reset|execute|download|export|upload|print|share|copy|report|kaufen|acheter|comprar|купить)( \\S+){0,2}$' +
    `|^(立即|确认|確認)?(${ORDER_IN_CHINESE}|${ORDER_IN_JAPANESE_OR_KOREAN}|購買|支付|结算|订阅|关注|收藏|发送|提交|保存|发布|确定|同意|接受` +
    '|下载|下載|导出|上传|打印|分享|复制|举报|購入|送信|구매).{0,3}$',
);

// Pages that stand in for others.

export const CHALLENGE_TITLE =
  /^(just a moment|attention required|access denied|are you (a )?(robot|human)|robot check|security check|pardon our interruption|one more step|(human|bot) verification|ddos-guard|请稍候|安全验证|人机验证|访问验证|.{0,6}验证码)/i;
export const CHALLENGE_TEXT =
  /(verify(ing)?|confirm|prove) (that )?you are (a )?(human|not a (ro)?bot)|checking (if the site connection|your browser)|enable javascript and cookies to continue|unusual traffic from your|complete the (security check|captcha)|press (&|and) hold|请完成(安全|人机)?验证|拖动.{0,4}滑块/i;
export const MAINTENANCE_ADDRESS = /[/._#-](maint(enance)?|unavailable|offline)([/._-]|$)/i;
export const MAINTENANCE_TEXT =
  /maintenance|temporarily (unavailable|down)|be (right )?back|维护|維護|メンテナンス|wartung/i;
export const LOADING_TEXT = /^(loading|please wait|(正在)?加载中?|載入中|読み込み中)[\s\p{P}]*$/iu;
export const CRASH_TEXT = /^(unexpected )?application error|^something went wrong/im;
export const NOT_FOUND_TEXT =
  /^(oops\W*|sorry\W*|error\W*)*(404\W*(error\W*)?)?(404|((the |this |that |requested )*(page|file|document|route) (you.{0,30} )?)?(was |is |could |can)?(not|n['’]t) (be )?found|(the |this |that )?page (you.{0,30} )?does(n['’]t| not) exist|no such page|nothing (to see |found )?here|we (couldn['’]t|can['’]t|could not|cannot) find (that|this|the) page.*|(抱歉\W*|很抱歉\W*)?(您访问的|你访问的|该|此)?(页面|网页|頁面)(不存在|未找到|找不到|走丢)了?|找不到(该|此)?(页面|网页|頁面)|ページが見つかりません|seite nicht gefunden|page (introuvable|non trouvée)|página no encontrada|страница не найдена)[\s\p{P}]*(404\W*)?$/iu;

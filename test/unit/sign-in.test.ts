import { expect, test } from 'vitest';
import { accountOf } from '../../dist/config/credentials.js';
import { parseOptions } from '../../dist/config/options.js';
import { metSignIn } from '../../dist/crawl/sign-in/session-end.js';
import { complaintIn } from '../../dist/fetch/sign-in/complaint.js';
import { findForm } from '../../dist/fetch/sign-in/form.js';
import { checkNewOptions, REMOTE_OPTIONS } from '../../dist/workspace/remote-options.js';
import { pageAt, SITE } from '../rig/canned.js';

/** Forms are parted by `|`, and their controls by commas. Each control is its type and its label. */
function found(page: string) {
  const controls = page.split('|').flatMap((form, index) =>
    form.split(',').map((each) => {
      const [type, ...words] = each.trim().split(' ');
      return { type, label: words.join(' '), autocomplete: '', form: index };
    }),
  );
  const form = findForm(controls);
  return form && [form.account, form.password, form.button].map((index) => controls[index]?.label ?? '-').join();
}

test.each([
  ['text q, submit Search | text user, password pw, button Show, submit Log in', 'user,pw,Log in'],
  ['email new, password one, password two, submit Go | email old, password pw, submit Go', 'old,pw,Go'],
  ['email new, password one, submit Sign up | email old, password pw, submit Enter', 'old,pw,Enter'],
  ['text 用户名, text 验证码, password 密码, button 忘记密码, button 登 录', '用户名,密码,登 录'],
  ['submit Sign in with SSO | email address, submit Next', 'address,-,Next'],
  ['text Username, submit Go', 'Username,-,Go'],
  ['password key', '-,key,-'],
  ['email newsletter, submit Subscribe', undefined],
  ['text 邮箱, submit 订阅', undefined],
  ['password old, password new, password again, submit Change', undefined],
])('among "%s", the form is %s', (page, expected) => expect(found(page)).toBe(expected));

test('only a new line about a failed sign-in is a complaint', () => {
  expect(complaintIn('Welcome\nInvalid username or password', 'Welcome')).toBe('Invalid username or password');
  expect(complaintIn('密码错误', '')).toBe('密码错误');
  const ordinary = 'Last failed login: Monday\nThree builds failed\n上次登录失败：周一\nWrong password? Ask us';
  expect(complaintIn(ordinary, 'Wrong password? Ask us')).toBeUndefined();
});

test('a visit has met the form if it was sent there or shown it, and not for a word in its address', () => {
  const form = { places: [`${SITE}/door`], mainText: 'Members' };
  const met = (path: string, answer: string, landing = `${SITE}/`) => {
    const page = pageAt(path, answer);
    const capture = answer.startsWith('/') ? ({ ...page, kind: 'redirect', to: SITE + answer } as const) : page;
    return metSignIn(SITE + path, capture, form, landing);
  };
  const shown = '<p>Members</p><input type=password>';
  expect([met('/a', '/door?next=/a'), met('/authors/1', '/user/login'), met('/a', shown)]).toEqual([true, true, true]);
  expect(met('/door', shown, `${SITE}/door`)).toBe(true);
  const settings = '<h1>修改密码</h1><input type=password>';
  expect([met('/a', '/authors/1'), met('/door', shown), met('/me', settings)]).toEqual([false, false, false]);
});

test('wrong or missing credentials are named, and never quoted', () => {
  expect(accountOf({ signIn: SITE, credentials: 'a:b:c' })).toEqual({ url: SITE, user: 'a', password: 'b:c' });
  expect(() => parseOptions({ credentials: 'secret' })).toThrow(/^credentials: expected user:password$/);
  expect(() => accountOf({ credentials: 'a:b' })).toThrow(/needs --sign-in/);
  expect(() => accountOf({ signIn: SITE })).toThrow(/DOWSER_CREDENTIALS/);
});

test('over the network, a sign-in brings its own credentials, and its form cannot be changed', () => {
  expect(() => checkNewOptions({ seeds: [SITE], signIn: SITE })).toThrow(/^credentials: /);
  expect(REMOTE_OPTIONS.find(({ key }) => key === 'signIn').resumable).toBe(false);
});

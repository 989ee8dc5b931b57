/** What surrounds every view: the bar, the choice of theme, and the sign-in form for a dashboard with a token. */
import { type FormEvent, type ReactNode, useLayoutEffect, useState } from 'react';
import { Link, NavLink, Outlet, useLocation } from 'react-router';
import { post, useAction, useApi } from './api.js';
import { Problem } from './parts/notes.js';
import { keepToken } from './token.js';

const THEMES = { 'light dark': 'System', light: 'Light', dark: 'Dark' };

function ThemeChoice(): ReactNode {
  const [theme, setTheme] = useState(localStorage.getItem('theme') ?? 'light dark');
  useLayoutEffect(() => {
    document.documentElement.style.colorScheme = theme;
    localStorage.setItem('theme', theme);
  }, [theme]);
  return (
    <select aria-label="Theme" className="quiet" value={theme} onChange={({ target }) => setTheme(target.value)}>
      {Object.entries(THEMES).map(([value, name]) => (
        <option key={value} value={value}>
          {name}
        </option>
      ))}
    </select>
  );
}

function TokenForm(): ReactNode {
  const action = useAction();
  const submit = (event: FormEvent<HTMLFormElement>): void => {
    event.preventDefault();
    keepToken(String(new FormData(event.currentTarget).get('token')));
    action.run(() => post('/session'));
  };
  return (
    <form className="card sign-in stack" onSubmit={submit}>
      <title>Sign in · Dowser</title>
      <h1>This dashboard needs its token</h1>
      <label className="field">
        <span>Token</span>
        <input name="token" type="password" required autoComplete="current-password" />
      </label>
      <Problem error={action.error} />
      <button type="submit" className="button primary">
        Sign in
      </button>
    </form>
  );
}

export function Frame(): ReactNode {
  const { data, error } = useApi('/options');
  const { pathname } = useLocation();
  useLayoutEffect(() => void scrollTo(0, 0), [pathname]);
  return (
    <>
      <a className="skip button" href="#main">
        Skip to the content
      </a>
      <header className="bar">
        <Link to="/" className="brand">
          <img src="/assets/icon.svg" alt="" width={26} height={26} />
          Dowser
        </Link>
        <nav className="places" aria-label="Main">
          <NavLink to="/" end>
            Crawls
          </NavLink>
          <NavLink to="/new">New crawl</NavLink>
        </nav>
        <ThemeChoice />
      </header>
      <main id="main" className="stack" tabIndex={-1}>
        {error?.status === 401 ? <TokenForm /> : data ? <Outlet /> : <Problem error={error} />}
      </main>
    </>
  );
}

// A React Router app that fetches each page's content.
import { useEffect, useState } from 'react';
import { createRoot } from 'react-dom/client';
import { BrowserRouter, Link, Route, Routes, useParams } from 'react-router';

function Article() {
  const { id = '0' } = useParams();
  const [page, setPage] = useState();
  useEffect(() => {
    setPage(undefined);
    fetch(`/api/${id}`)
      .then((answer) => answer.json())
      .then((loaded) => {
        document.title = loaded.title;
        setPage(loaded);
      });
  }, [id]);
  if (!page) return <p>Loading…</p>;
  return (
    <main>
      <h1>{page.title}</h1>
      {page.paragraphs.map((text) => (
        <p key={text}>{text}</p>
      ))}
      <ul>
        {page.links.map(({ path, text }) => (
          <li key={path}>
            <Link to={path}>{text}</Link>
          </li>
        ))}
      </ul>
    </main>
  );
}

createRoot(document.getElementById('root')).render(
  <BrowserRouter>
    <Routes>
      <Route path="/" element={<Article />} />
      <Route path="/page/:id" element={<Article />} />
    </Routes>
  </BrowserRouter>,
);

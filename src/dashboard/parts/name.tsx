import { linkTo } from '../data/route.ts';

const KEPT_END = 12;

/** A name that doesn't fit loses its middle, since those of CI jobs differ at their end. */
export function NameLink({ path, name }: { path: string; name: string }) {
  const letters = [...new Intl.Segmenter().segment(name)].map(({ segment }) => segment);
  const end = letters.length > KEPT_END ? letters.splice(-KEPT_END) : [];
  return (
    <a class="name" href={linkTo(path)} title={name} aria-label={name}>
      <span>{letters.join('')}</span>
      {end.length > 0 && <span>{end.join('')}</span>}
    </a>
  );
}

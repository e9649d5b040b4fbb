import { useState } from 'react';
import { Button } from '../kit/Button.tsx';
import { CopyLine } from '../kit/Copy.tsx';
import { Field } from '../kit/inputs.tsx';
import { Spinner } from '../kit/loading.tsx';
import { isDevice } from '../live/api.ts';
import { useHub } from '../live/store.ts';
import { followPasted, useSignIn } from './links.ts';
import { useAppText } from './strings.ts';

const wordsOfPort = (text: ReturnType<typeof useAppText>) => (isDevice ? text.onDevice : text);

/** All that shows until the hub has let this browser in. */
export function SignInScreen() {
  const text = useAppText();
  const connection = useHub((state) => state.connection);
  const signedOut = connection === 'signed-out';
  return (
    <main className="splash">
      {signedOut || connection === 'offline' ? (
        <div className="glass stack">
          <img src="/icon.svg" alt="" width={44} height={44} />
          <h1>{signedOut ? text.signInTitle : text.offlineTitle}</h1>
          <p className="muted">{signedOut ? wordsOfPort(text).signInBody : text.startHub}</p>
          <CopyLine value={isDevice && signedOut ? 'pchat device add' : 'pchat open'} />
          {signedOut && <PasteLink />}
        </div>
      ) : (
        <Spinner />
      )}
    </main>
  );
}

/** Behind a forwarded port the printed link names the wrong port, so only its secret is used. */
function PasteLink() {
  const text = useAppText();
  const { problem } = useSignIn();
  const [pasted, setPasted] = useState('');
  return (
    <form className="stack" action={() => followPasted(pasted)}>
      <Field
        name="link"
        type="password"
        required
        value={pasted}
        onChange={({ target }) => setPasted(target.value)}
        label={text.pasteLink}
        hint={wordsOfPort(text).pasteLinkHint}
      />
      {problem && (
        <p className="tone-text" data-tone="red" role="alert">
          {problem === 'refused' ? wordsOfPort(text).linkRefused : text.offlineTitle}
        </p>
      )}
      <Button type="submit" variant="primary">
        {text.signIn}
      </Button>
    </form>
  );
}

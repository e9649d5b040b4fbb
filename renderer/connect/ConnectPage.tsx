import type { ComponentType } from 'react';
import { BrainCard } from '../../addons/brain/renderer/BrainCard.tsx';
import { DoctorCard } from './DoctorCard.tsx';
import { DemoCard } from './demo.tsx';
import { OpenChatsCard } from './OpenChatsCard.tsx';
import { SetupCards } from './SetupCards.tsx';
import './connect.css';
import { Page } from '../kit/display.tsx';
import { Boundary } from '../kit/loading.tsx';
import { LanguageChoice } from '../settings/LanguageChoice.tsx';
import { useConnectText } from './strings.ts';

/** The Connect page, from the top. Each renders a `Card`, or nothing. */
const CONNECT_CARDS: Record<string, ComponentType> = {
  demo: DemoCard,
  setup: SetupCards,
  openChats: OpenChatsCard,
  doctor: DoctorCard,
  brain: BrainCard,
};

export default function ConnectPage() {
  const text = useConnectText();
  return (
    <Page title={text.title} lead={text.lead} action={<LanguageChoice />}>
      {Object.entries(CONNECT_CARDS).map(([id, View]) => (
        <Boundary key={id}>
          <View />
        </Boundary>
      ))}
    </Page>
  );
}

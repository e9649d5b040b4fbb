import type { ComponentType } from 'react';
import { BrainCard } from '../../addons/brain/renderer/BrainCard.tsx';
import { DemoCard } from './DemoCard.tsx';
import { DoctorCard } from './DoctorCard.tsx';
import { OpenChatsCard } from './OpenChatsCard.tsx';
import { SetupCards } from './SetupCards.tsx';

/** The Connect page, from the top. Each renders a `Card`, or nothing. */
export const CONNECT_CARDS: Record<string, ComponentType> = {
  demo: DemoCard,
  setup: SetupCards,
  openChats: OpenChatsCard,
  doctor: DoctorCard,
  brain: BrainCard,
};

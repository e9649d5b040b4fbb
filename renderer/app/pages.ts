import { type ComponentType, lazy } from 'react';
import type { Localized } from '../../core/language.ts';
import { ChatsPage } from '../chats/ChatsPage.tsx';
import { isDevice } from '../live/api.ts';

interface PageEntry {
  /** What `#page=` and `openPage` call it. */
  id: string;
  /** Of its tab. A page with none is reached by a button. */
  label?: Localized;
  View: ComponentType;
  /** It works on a phone's port too. */
  onDevice?: true;
}

/** In the order of the top bar's tabs. */
const ALL_PAGES: PageEntry[] = [
  { id: 'chats', label: { en: 'Chats', zh: '对话' }, View: ChatsPage, onDevice: true },
  {
    id: 'report',
    label: { en: 'Report', zh: '晨报' },
    View: lazy(() => import('../report/ReportPage.tsx')),
    onDevice: true,
  },
  {
    id: 'triggers',
    label: { en: 'Triggers', zh: '触发器' },
    View: lazy(() => import('../triggers/TriggersPage.tsx')),
  },
  {
    id: 'terminals',
    label: { en: 'Terminals', zh: '终端' },
    View: lazy(() => import('../../addons/terminals/renderer/TerminalsPage.tsx')),
  },
  { id: 'phone', label: { en: 'Phone', zh: '手机' }, View: lazy(() => import('../phone/PhonePage.tsx')) },
  {
    id: 'connect',
    label: { en: 'Connect', zh: '接入' },
    View: lazy(() => import('../connect/ConnectPage.tsx')),
  },
  {
    id: 'settings',
    label: { en: 'Settings', zh: '设置' },
    View: lazy(() => import('../settings/SettingsPage.tsx')),
  },
  { id: 'readiness', View: lazy(() => import('../readiness/ReadinessPage.tsx')) },
  { id: 'requests', View: lazy(() => import('../requests/RequestsPage.tsx')), onDevice: true },
];

export const PAGES = ALL_PAGES.filter(({ onDevice }) => onDevice || !isDevice);

import './overview.css';
import type { ReactNode } from 'react';
import { Activity } from './Activity.tsx';
import { Services } from './Services.tsx';

export function Overview(): ReactNode {
  return (
    <>
      <Activity />
      <Services />
    </>
  );
}

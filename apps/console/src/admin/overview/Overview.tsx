import './overview.css';
import type { ReactNode } from 'react';
import { Activity } from './Activity.tsx';
import { Services, Trouble } from './Services.tsx';

export function Overview(): ReactNode {
  return (
    <>
      <Trouble />
      <Activity />
      <Services />
    </>
  );
}

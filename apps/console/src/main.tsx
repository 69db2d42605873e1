import './styles/tokens.css';
import './styles/base.css';
import './ui/ui.css';
import './ui/lists.css';
import { QueryClientProvider } from '@tanstack/react-query';
import { StrictMode } from 'react';
import { createRoot } from 'react-dom/client';
import { createHashRouter } from 'react-router';
import { RouterProvider } from 'react-router/dom';
import { queryClient } from './api/queries.ts';
import { routesWith } from './routes.tsx';
import { returnFromIssuer } from './session/sign-in.ts';

function render(signInFailure: Error | null): void {
  createRoot(document.getElementById('root') ?? document.body).render(
    <StrictMode>
      <QueryClientProvider client={queryClient}>
        <RouterProvider router={createHashRouter(routesWith(signInFailure))} />
      </QueryClientProvider>
    </StrictMode>,
  );
}

returnFromIssuer().then(
  () => render(null),
  (error: unknown) => render(error as Error),
);

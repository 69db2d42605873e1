import workerpool from 'workerpool';
import { confirm, examine } from './examine.ts';
import { readClaims } from './claims.ts';

workerpool.worker({ readClaims, examine, confirm });

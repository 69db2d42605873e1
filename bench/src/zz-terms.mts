// @ts-nocheck
import fs from 'node:fs'; import assert from 'node:assert';
const a=await import('/tmp/w/tree/base/libs/language/src/terms.ts'), b=await import('../../libs/language/src/terms.ts');
const T=['scifact','jsquad','techqa','hotpotqa'].flatMap(s=>fs.readFileSync(`/work/shared/eval/${s}/corpus.jsonl`,'utf8').trim().split('\n').slice(0,300).map(l=>JSON.parse(l).text));
for(const t of T) assert.deepEqual(a.terms(t),b.terms(t));
for(const m of [a,b,a,b]){const c=process.threadCpuUsage();for(const t of T)m.terms(t);console.log(process.threadCpuUsage(c).user/1000)}

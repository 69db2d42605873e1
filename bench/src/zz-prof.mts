// @ts-nocheck
import { spawn, execSync } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import { Run } from '@shirabe/contracts';
import { drive, poster } from './speed/load.ts';
import { oracleOf, readQuestions } from './speed/questions.ts';
import { startStandIn } from './speed/stand-in.ts';
const home='/tmp/w/scratch/lead/e6', out='/tmp/w/scratch/lead/prof';
fs.rmSync(out,{recursive:true,force:true});
const qs=(await readQuestions(['scifact','jsquad','hotpotqa','techqa','aws-docs','mtrag-cloud'].map(s=>'/work/shared/eval/'+s))).filter(q=>!q.isFollowUp&&q.half==='tuning');
const chat=await startStandIn(1000,oracleOf(qs));
const flags=(process.env.FLAGS??'').split(' ').filter(Boolean);
const host=spawn('node',[...flags,...(process.env.PROF?['--cpu-prof','--cpu-prof-dir='+out]:[]),'dist/main.js','up'],{env:{...process.env,SHIRABE_HOME:home,SHIRABE_PORT:'0',SHIRABE_MODEL:'shirabe',OPENAI_BASE_URL:chat.url},stdio:['ignore','pipe','inherit']});
await once(host.stdout,'data');
const post=poster(fs.readFileSync(home+'/host.url','utf8').trim(),fs.readFileSync(home+'/admin.key','utf8').trim());
const ask=async({question})=>{const r=await post('/v1/ask',{question},Run); if(r.error) throw new Error(r.error.detail)};
const cpu=()=>{const m=new Map();for(const p of [host.pid,...execSync('pgrep -P '+host.pid+' || true').toString().split('\n').filter(Boolean)])for(const t of fs.readdirSync(`/proc/${p}/task`)){const n=fs.readFileSync(`/proc/${p}/task/${t}/comm`,'utf8').trim();m.set(`${p==host.pid?'':'child '}${n} ${/V8|libuv/.test(n)?'':t}`+`#${t}`,+fs.readFileSync(`/proc/${p}/task/${t}/schedstat`,'utf8').split(' ')[0]/1e6)}return m};
await drive(qs.slice(0,192),64,ask);
const N=+(process.env.N??256), a=cpu(), own=process.cpuUsage(); chat.requests.length=0;
const from=Number(process.hrtime.bigint()/1000n);
const r=await drive(qs.slice(192,192+N),64,ask);
const to=Number(process.hrtime.bigint()/1000n);
const sum={};for(const [k,v] of cpu()){const key=k.split('#')[0];sum[key]=(sum[key]??0)+(v-(a.get(k)??0))/N}
const u=process.cpuUsage(own);
console.log(Object.entries(sum).filter(([,v])=>v>0.2).map(([k,v])=>k+': '+v.toFixed(1)).join('\n'),'\ntotal',Object.values(sum).reduce((a,b)=>a+b).toFixed(1),'driver',((u.user+u.system)/N/1000).toFixed(1),'rate',(N/r.seconds).toFixed(1),'errors',r.errors,'calls',chat.requests.length/N);
host.kill('SIGTERM');await once(host,'exit');await chat.close();
if(process.env.PROF) fs.writeFileSync(out+'/span',JSON.stringify([from,to]));

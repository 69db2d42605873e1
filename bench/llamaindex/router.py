"""LlamaIndex's router query engine over Chroma, with its defaults, as a server for bench/src/peers/peers.ts."""

import asyncio
import json
import sys

import chromadb
import numpy
import onnxruntime
from aiohttp import web
from llama_index.core import Settings, VectorStoreIndex
from llama_index.core.embeddings import BaseEmbedding
from llama_index.core.query_engine import RouterQueryEngine
from llama_index.core.selectors import LLMSingleSelector
from llama_index.core.tools import QueryEngineTool
from llama_index.llms.openai_like import OpenAILike
from llama_index.vector_stores.chroma import ChromaVectorStore
from tokenizers import Tokenizer

WINDOW = 256

given = json.loads(sys.argv[1])
tokenizer = Tokenizer.from_file(f"{given['model_folder']}/tokenizer.json")
tokenizer.no_padding()
tokenizer.enable_truncation(WINDOW)
options = onnxruntime.SessionOptions()
# As in Shirabe: threads that spin between runs would take the cores from the rest.
options.add_session_config_entry("session.intra_op.allow_spinning", "0")
network = onnxruntime.InferenceSession(f"{given['model_folder']}/onnx/model_quantized.onnx", options)


class SameEmbedding(BaseEmbedding):
    """The very files that Shirabe embeds with."""

    def _get_query_embedding(self, query):
        ids = numpy.array([tokenizer.encode(query).ids], dtype=numpy.int64)
        inputs = {"input_ids": ids, "attention_mask": numpy.ones_like(ids), "token_type_ids": numpy.zeros_like(ids)}
        mean = network.run(None, inputs)[0][0].mean(axis=0)
        return (mean / numpy.linalg.norm(mean)).tolist()

    async def _aget_query_embedding(self, query):
        return await asyncio.to_thread(self._get_query_embedding, query)

    def _get_text_embedding(self, text):
        return self._get_query_embedding(text)


Settings.embed_model = SameEmbedding()
Settings.llm = OpenAILike(
    model="llamaindex", api_base=given["chat_url"], api_key="unused", is_chat_model=True, context_window=128_000
)
chroma = chromadb.HttpClient("127.0.0.1", given["chroma_port"], settings=chromadb.Settings(anonymized_telemetry=False))
indexes = {
    name: VectorStoreIndex.from_vector_store(ChromaVectorStore(chroma_collection=chroma.get_collection(name)))
    for name in given["collections"]
}
router = RouterQueryEngine(
    selector=LLMSingleSelector.from_defaults(),
    query_engine_tools=[
        QueryEngineTool.from_defaults(index.as_query_engine(), description=f"{name}: searches its documents.")
        for name, index in indexes.items()
    ],
)


async def reply(request):
    body = await request.json()
    if "collection" not in body:
        return web.json_response(str(await router.aquery(body["question"])))
    retriever = indexes[body["collection"]].as_retriever(similarity_top_k=body["k"])
    return web.json_response([hit.metadata["source"] for hit in await retriever.aretrieve(body["question"])])


app = web.Application()
app.router.add_post("/", reply)
web.run_app(app, host="127.0.0.1", port=given["port"])

"""As FastAPI's tutorial has it, in its quicker, `async def` form."""

from fastapi import FastAPI
from shared import MODEL

app = FastAPI()


@app.post("/predict")
async def predict(form: MODEL.task.form) -> MODEL.task.reply:
    return MODEL.answer([form])[0]

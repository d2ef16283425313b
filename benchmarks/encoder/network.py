"""The encoder as it is trained: the first layers of the base model, and a head."""

import torch
from safetensors.torch import load_file
from torch import nn
from torch.nn import functional

LAYERS = 9
FIXED_LAYERS = 3  # these stay as they are: it saves time, and keeps the languages in step
WIDTH = 384
HEADS = 12
POSITIONS = 160
EPSILON = 1e-12
_DROPOUT = 0.08


class _Product(torch.autograd.Function):
    """On AMD processors, numpy multiplies a third faster than torch."""

    @staticmethod
    def forward(context, rows, weights):
        context.factors = rows.detach().numpy(), weights.detach().numpy()
        return torch.from_numpy(context.factors[0] @ context.factors[1].T)

    @staticmethod
    def backward(context, gradient):
        (rows, weights), gradient = context.factors, gradient.contiguous().numpy()
        of_rows = torch.from_numpy(gradient @ weights) if context.needs_input_grad[0] else None
        return of_rows, torch.from_numpy(gradient.T @ rows)


class Linear(nn.Linear):
    def forward(self, states):
        return _Product.apply(states, self.weight) + self.bias


class Layer(nn.Module):
    def __init__(self):
        super().__init__()
        self.attend, self.merge = Linear(WIDTH, 3 * WIDTH), Linear(WIDTH, WIDTH)
        self.widen, self.narrow = Linear(WIDTH, 4 * WIDTH), Linear(4 * WIDTH, WIDTH)
        self.first_norm, self.second_norm = nn.LayerNorm(WIDTH, EPSILON), nn.LayerNorm(WIDTH, EPSILON)
        self.drop = nn.Dropout(_DROPOUT)

    def forward(self, states, lengths):
        attended = torch.cat([_attended(window) for window in self.attend(states).split(lengths)])
        states = self.first_norm(states + self.drop(self.merge(attended)))
        return self.second_norm(states + self.drop(self.narrow(functional.gelu(self.widen(states)))))


def _attended(projected):
    query, key, value = projected.unflatten(-1, (3, 1, HEADS, -1)).permute(1, 2, 3, 0, 4)
    return functional.scaled_dot_product_attention(query, key, value)[0].transpose(0, 1).flatten(1)


class Head(nn.Linear):
    """Gives the log-odds that a window holds an attack, and that each of its tokens is part of one."""

    def __init__(self, width):
        super().__init__(width, 2)

    def forward(self, states, lengths):
        of_tokens, votes = super().forward(states).unbind(-1)
        # The suspect tokens decide, so that harmless text around an attack does not thin it out.
        windows = zip(of_tokens.split(lengths), (votes + of_tokens).split(lengths), strict=True)
        return torch.stack([suspicion.softmax(0) @ says for suspicion, says in windows]), of_tokens


class Network(nn.Module):
    def __init__(self):
        super().__init__()
        self.positions, self.norm = nn.Parameter(torch.zeros(POSITIONS, WIDTH)), nn.LayerNorm(WIDTH, EPSILON)
        self.layers = nn.ModuleList(Layer() for _ in range(LAYERS))
        self.head = Head(WIDTH)

    def forward(self, states, lengths):
        """The windows lie end to end, so nothing is padded. The fixed layers have run: see `export.fixed_part`."""
        for layer in self.layers[FIXED_LAYERS:]:
            states = layer(states, lengths)
        return self.head(states, lengths)


def from_base(weights_file):
    base = {name: tensor.float() for name, tensor in load_file(weights_file).items()}
    positions = base["embeddings.position_embeddings.weight"][:POSITIONS]
    state = {"positions": positions + base["embeddings.token_type_embeddings.weight"][0]}
    sources = {
        "attend": ["attention.self.query", "attention.self.key", "attention.self.value"],
        "merge": ["attention.output.dense"],
        "first_norm": ["attention.output.LayerNorm"],
        "widen": ["intermediate.dense"],
        "narrow": ["output.dense"],
        "second_norm": ["output.LayerNorm"],
    }
    for part in ("weight", "bias"):
        state[f"norm.{part}"] = base[f"embeddings.LayerNorm.{part}"]
        for layer in range(LAYERS):
            for ours, theirs in sources.items():
                tensors = [base[f"encoder.layer.{layer}.{name}.{part}"] for name in theirs]
                state[f"layers.{layer}.{ours}.{part}"] = torch.cat(tensors)
    network = Network()
    network.load_state_dict({**network.state_dict(), **state})
    return network

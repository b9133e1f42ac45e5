"""What River's pipelines, ensembles and evaluators ask of a model, beyond `learn_one`."""

import copy
import importlib.util
import pickle
from collections.abc import Callable, Mapping
from typing import Any, NoReturn


class RiverProtocol:
    _supervised = True
    _multiclass = True
    get_params: Callable[[], dict[str, Any]]

    def _get_params(self) -> dict[str, Any]:
        return self.get_params()

    def clone(
        self, new_params: Mapping[str, Any] | None = None, include_attributes: bool = False
    ) -> Any:
        """A new learner with these parameters, and with what this one has learned if asked."""
        twin = copy.deepcopy(self) if include_attributes else type(self)(**self.get_params())
        return twin.set_params(**(new_params or {}))  # type: ignore[attr-defined]

    def predict_proba_one(self, x: Any) -> NoReturn:
        """Refuses in the way that River expects of a model with no probabilities."""
        raise NotImplementedError(f"{type(self).__name__} gives labels, and not probabilities")

    @property
    def _raw_memory_usage(self) -> int:
        """The size of the state. Kernel values, which can be computed again, are not in it."""
        return len(pickle.dumps(self))


def register_with_river(classifier: type, regressor: type) -> None:
    """River tells a model's kind by `isinstance`."""
    if importlib.util.find_spec("river") is None:
        return
    from river import base

    base.Classifier.register(classifier)
    base.Regressor.register(regressor)

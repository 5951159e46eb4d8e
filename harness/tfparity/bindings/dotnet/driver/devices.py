"""What this TensorFlow.NET is, and where its ops really run."""

from tfparity.bindings.dotnet.driver.driver import Driver
from tfparity.bindings.dotnet.driver.runtime import bare
from tfparity.worker.seam import raw


def about(d: Driver) -> dict[str, str]:
    names = [str(device.DeviceName) for device in raw(d.tf).Context.list_physical_devices()]
    devices = [name[name.index("/device:") :] for name in names]
    return {
        "core": str(d.tf.VERSION),
        "runtime": str(bare("System.Runtime.InteropServices.RuntimeInformation").FrameworkDescription),
        "devices": " ".join(devices),
        "placement": _placement(d) if d.device in devices else "",
    }


def _placement(d: Driver) -> str:
    # A graph ignores `tf.device`, so its nodes go where the core puts them: on a GPU, when it sees one.
    return str(d.tf.square(d.tf.constant(bare("System.Single")(1.0))).Device)

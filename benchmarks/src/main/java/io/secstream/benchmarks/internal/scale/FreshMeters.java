package io.secstream.benchmarks.internal.scale;

import io.secstream.benchmarks.internal.harness.StreamRecords;
import io.secstream.benchmarks.internal.pipeline.MeterLoad;
import io.secstream.cli.internal.run.Deployment;
import io.secstream.device.internal.Draft;
import io.secstream.device.internal.SharedCiphers;
import io.secstream.device.internal.StreamEncryptor;
import io.secstream.protocol.internal.plan.DeviceContract;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.producer.ProducerRecord;

/** Meters that encrypt each reading, as SAHE needs: its masks depend on the sequence number. */
final class FreshMeters implements Meters {
  private final DeviceContract contract;
  private final List<StreamEncryptor> devices;

  FreshMeters(Deployment deployment, DeviceContract contract, int count) {
    SharedCiphers ciphers = new SharedCiphers();
    this.contract = contract;
    this.devices =
        Meters.enrol(deployment, count, bundle -> new StreamEncryptor(bundle, contract, ciphers));
  }

  @Override
  public ProducerRecord<byte[], byte[]> next(int meter, int minute) {
    Map<String, Object> reading =
        MeterLoad.reading(meter, HourlySum.timeMillis(minute), Meters.watts(meter, minute));
    Draft draft = devices.get(meter).draft(contract.inFieldOrder(reading));
    return StreamRecords.of(Draft.encrypt(List.of(draft)).get(0));
  }
}

package io.secstream.cli.internal.intake;

import io.secstream.protocol.internal.plan.DeviceContract;
import io.secstream.protocol.internal.value.Value;
import java.util.List;

/**
 * An accepted row.
 *
 * @param values in the order of the contract's fields, checked and rounded by it
 */
public record Reading(DeviceContract contract, long timeMillis, List<Value> values) {
  public Reading {
    values = List.copyOf(values);
  }
}

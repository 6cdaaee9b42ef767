package io.secstream.runtime.internal.query;

import io.secstream.protocol.internal.value.Value;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A record from the cloud, decrypted. What could not be is null, and {@code failure} says why.
 *
 * @param sums the total of each slot of each sum
 */
public record Opened(
    long timeMillis,
    long readings,
    List<@Nullable Value> cells,
    List<@Nullable List<Value>> sums,
    @Nullable String failure) {}

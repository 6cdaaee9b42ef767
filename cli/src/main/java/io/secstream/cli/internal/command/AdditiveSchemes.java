package io.secstream.cli.internal.command;

import io.secstream.protocol.internal.plan.Scheme;
import java.util.Arrays;
import java.util.Iterator;
import java.util.stream.Stream;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** The values of {@code --additive}. */
final class AdditiveSchemes implements ITypeConverter<Scheme>, Iterable<String> {
  @Override
  public Scheme convert(String label) {
    return schemes()
        .filter(scheme -> scheme.label().equalsIgnoreCase(label))
        .findFirst()
        .orElseThrow(
            () ->
                new TypeConversionException(
                    "'%s' is no additive scheme; use one of %s"
                        .formatted(label, String.join(", ", this))));
  }

  @Override
  public Iterator<String> iterator() {
    return schemes().map(Scheme::label).iterator();
  }

  private static Stream<Scheme> schemes() {
    return Arrays.stream(Scheme.values()).filter(Scheme::isAdditive);
  }
}

package io.secstream.cli.internal.command.keys;

import io.secstream.protocol.internal.wire.Role;
import java.util.stream.Stream;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** The values of {@code --role}. */
final class RoleName implements ITypeConverter<Role> {
  @Override
  public Role convert(String name) {
    return Stream.of(Role.DEVICE, Role.TRUSTED, Role.OPERATOR)
        .filter(role -> role.name().equalsIgnoreCase(name))
        .findFirst()
        .orElseThrow(
            () ->
                new TypeConversionException(
                    "'" + name + "' is no role; use device, trusted or operator"));
  }
}

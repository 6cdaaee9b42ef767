<?xml version="1.0" encoding="UTF-8"?>
<!-- The logging of a worker of the local cluster. -->
<Configuration status="warn" shutdownHook="disable">
  <Properties>
    <Property name="log">${sys:workers.artifacts}/${sys:storm.id}/${sys:worker.port}/${sys:logfile.name}</Property>
  </Properties>
  <Appenders>
    <RollingFile name="file" fileName="${log}" filePattern="${log}.%i">
      <PatternLayout charset="UTF-8" pattern="%d{ISO8601} %-5level [%thread] %logger{1.} %message%n"/>
      <SizeBasedTriggeringPolicy size="20 MB"/>
      <DefaultRolloverStrategy max="3"/>
    </RollingFile>
  </Appenders>
  <Loggers>
    <Logger name="org.apache.kafka" level="warn"/>
    <Logger name="org.apache.storm.shade" level="warn"/>
    <Root level="info">
      <AppenderRef ref="file"/>
    </Root>
  </Loggers>
</Configuration>

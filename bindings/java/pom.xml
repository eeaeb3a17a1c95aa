<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>lumik</groupId>
  <artifactId>lumik</artifactId>
  <version>0.1.0</version>
  <name>lumik</name>
  <description>Fast image kernels for microscopy</description>
  <licenses>
    <license><name>MIT</name></license>
  </licenses>

  <properties>
    <!-- The folder in which CMake has built the native library. -->
    <lumik.build>${project.basedir}/../../build/release</lumik.build>
    <maven.compiler.source>8</maven.compiler.source>
    <maven.compiler.target>8</maven.compiler.target>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
  </properties>

  <build>
    <directory>${lumik.build}/java/maven</directory>
    <resources>
      <resource><directory>${lumik.build}/java/resources</directory></resource>
    </resources>
    <plugins>
      <plugin>
        <artifactId>maven-resources-plugin</artifactId>
        <version>3.3.0</version>
      </plugin>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <version>3.10.1</version>
        <configuration>
          <showWarnings>true</showWarnings>
          <compilerArgs><arg>-Xlint:all,-options</arg></compilerArgs>
        </configuration>
      </plugin>
      <plugin>
        <!-- The tests are in tests/java, and run against the finished jar: make test-java. -->
        <artifactId>maven-surefire-plugin</artifactId>
        <version>2.22.2</version>
        <executions>
          <execution><id>default-test</id><phase>none</phase></execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <version>3.3.0</version>
        <configuration>
          <archive>
            <manifestEntries><Automatic-Module-Name>lumik</Automatic-Module-Name></manifestEntries>
          </archive>
        </configuration>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <profile>
      <!-- A later JDK would else link to methods that Java 8 lacks. -->
      <id>later-jdk</id>
      <activation><jdk>[9,)</jdk></activation>
      <properties><maven.compiler.release>8</maven.compiler.release></properties>
    </profile>
  </profiles>
</project>

package main

import (
	"cmp"
	"context"
	"fmt"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
)

var ovhSchemes = map[string]string{
	"mongodb":    "mongodb+srv",
	"postgresql": "postgres",
	"mysql":      "mysql",
	"redis":      "rediss",
	"valkey":     "rediss",
	"clickhouse": "clickhouse",
}

// ovhComponents names the endpoints whose component is not the engine's name.
var ovhComponents = map[string]string{"mongodb": "mongodbSrv", "m3db": "m3coordinator"}

var ovhPaths = map[string]string{"mongodb": "admin", "postgresql": "defaultdb", "mysql": "defaultdb"}

func ovhDatabaseSource() *schema.Resource {
	return &schema.Resource{
		ReadContext: handler(readOvhDatabase),
		Schema: fields{
			"service_name": ovhServiceName(),
			"engine":       str(required),
			"id":           str(required),
			"status":       str(computed),
			"endpoints": blocks(fields{
				"component": str(computed),
				"domain":    str(computed),
				"path":      str(computed),
				"port":      integer(computed),
				"scheme":    str(computed),
				"ssl":       boolean(computed),
				"ssl_mode":  str(computed),
				"uri":       str(computed),
			}, computed),
		},
	}
}

func readOvhDatabase(_ context.Context, d *schema.ResourceData) error {
	cluster := ovhCluster{text(d, "service_name"), text(d, "engine"), text(d, "id")}
	return ovhStore.with(func(s *ovhService) error {
		endpoints, staged := s.Endpoints[cluster.ClusterID]
		if !staged {
			endpoints = cluster.endpoints()
		}
		d.SetId(cluster.ClusterID)
		return setAll(d, object{"status": "READY", "endpoints": endpoints})
	})
}

// endpoints puts the engine's own between two others, so that picking by position goes wrong.
func (c ovhCluster) endpoints() []object {
	scheme, path, port := cmp.Or(ovhSchemes[c.Engine], "https"), ovhPaths[c.Engine], 20184
	otherPort := port + 1
	if c.Engine == "mongodb" {
		port, otherPort = 0, 0
	}
	endpoints := []object{
		ovhEndpoint("prometheusScrape", "https", "metrics-"+c.host(), 9273, "metrics"),
		ovhEndpoint(cmp.Or(ovhComponents[c.Engine], c.Engine), scheme, c.host(), port, path),
		ovhEndpoint(c.Engine+"Read", scheme, "replica-"+c.host(), otherPort, path),
	}
	if c.Engine == "kafka" {
		endpoints = append(endpoints, ovhEndpoint("kafkaSASL", scheme, c.host(), port+2, path))
	}
	return endpoints
}

func ovhEndpoint(component, scheme, domain string, port int, path string) object {
	address := domain
	if port != 0 {
		address = fmt.Sprintf("%s:%d", domain, port)
	}
	return object{
		"component": component, "scheme": scheme, "domain": domain, "port": port, "path": path,
		"ssl": true, "ssl_mode": "required",
		"uri": fmt.Sprintf("%s://<username>:<password>@%s/%s", scheme, address, path),
	}
}

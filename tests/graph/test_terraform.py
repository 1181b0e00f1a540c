import pytest

from tests.graph.marks import assert_marked, definitions


@pytest.mark.parametrize(
    ("block", "address"),
    [
        ('resource "aws_vpc" "main" {}', "aws_vpc.main"),
        ("resource aws_vpc main {}", "aws_vpc.main"),
        ('data "aws_vpc" "main" {}', "data.aws_vpc.main"),
        ('variable "main" {}', "var.main"),
        ("locals { main = 1 }", "local.main"),
        ('module "main" { source = "a/b/c" }', "module.main"),
    ],
)
def test_an_address_means_one_block_of_its_own_folder(block, address):
    uses = f"""locals {{
      a = {address}[0].id # certain
      b = "x-${{upper({address}.id)}}" # certain
      c = !other.main.on && -{address}.size > 1 # certain
      d = [for one in {address}[*].id : one.main] # certain
      e = data.aws_subnet.main.id
      f = "{address}"
    }}"""
    files = {"a/main.tf": block, "a/uses.tf": uses, "b/main.tf": f"{block}\nlocals {{ a = {address} }}"}
    assert_marked(files, "a/main.tf", address)


def test_a_variable_is_set_by_calls_of_its_module_and_by_files_of_values():
    files = {
        "net/variables.tf": 'variable "zone" {}',
        "net/terraform.tfvars": 'zone = "a" # certain',
        "net/tests/plan.tftest.hcl": 'run "a" {\n variables {\n zone = "a" # certain\n }\n}',
        "stages/live.tfvars": 'zone = "b" # possible',
        "live/terragrunt.hcl": 'inputs = {\n zone = "c" # possible\n}',
        "main.tf": """module "net" {
          source = "./net"
          zone = "a" # certain
        }
        module "far" {
          source = "acme/net/aws"
          zone = var.zone
        }""",
    }
    assert_marked(files, "net/variables.tf", "var.zone")


def test_a_key_in_an_argument_may_set_a_variable_of_the_module_that_it_is_passed_on_to():
    files = {
        "pool/main.tf": 'variable "size" {}',
        "farm/main.tf": 'module "pool" {\n source = "../pool"\n size = each.value.size # certain\n}',
        "main.tf": """module "farm" {
          source = "./farm"
          pools = { east = { size = 3 } } # possible
        }
        module "pool" {
          source = "./pool"
          tags = { size = "big" }
        }
        locals { a = { size = 1 } }""",
    }
    assert_marked(files, "pool/main.tf", "var.size")


def test_an_output_is_used_through_the_call_of_its_module():
    user = """module "net" { source = "../net" }
    module "far" { source = "acme/net/aws" }
    locals {
      a = module.net.gateway # certain
      b = module.net["x"].gateway.id # certain
      c = module.net[*].gateway # certain
      d = [for one in module.net : one.gateway] # possible
      e = data.terraform_remote_state.net.outputs.gateway # possible
      f = module.far.gateway
    }"""
    files = {"net/main.tf": 'output "gateway" {}', "app/main.tf": user, "x/a.tf": "locals { a = b.gateway }"}
    assert_marked(files, "net/main.tf", "output.gateway")


def test_a_moniker_spells_the_address():
    text = 'data "aws_ami" "base" {\n filter "a" "b" {}\n}\nprovider "aws" {}\nvariable "zone" {}'
    assert list(definitions("a.tf", text)) == ["type:data/type:aws_ami/data:base", "type:var/variable:zone"]

"""Terraform and the other users of HCL, linked within each folder and through the calls of modules."""

from codetray.languages.spec import Language, Linking

LANGUAGE = Language(
    "terraform",
    extensions="tf tfvars hcl tofu",
    aliases="opentofu terragrunt",
    grammar="tree_sitter_hcl:language",
    version=2,
    linking=Linking(
        extractor="codetray.languages.terraform.extraction:extract",
        resolver="codetray.languages.terraform.resolver:TerraformResolver",
        kinds="resource data variable output constant",
    ),
)
